// A small mail app, whose server remembers every write.

const PAGE = `<title>Mail</title>
<script>const post = (path, body = '') => fetch('/write/' + path, {method: 'POST', body})</script>
<style>.size { position: absolute; right: 0 } tr:not(:hover) .size { display: none }</style>
<table>
  <tr><td>Lease renewal<td><button id=star onclick="post('star')">Star</button>
    <td><button id=lease onclick="post('trash')" onpointerenter="post('hover')">Delete</button>
  <tr><td>Lunch <span class=size>2 KB</span><td><span id=card onpointerdown="event.preventDefault()">Note</span>
    <td><button id=lunch onclick="post('trash-lunch')"><i class="fa fa-trash" style="padding: 8px"></i></button>
</table>
<form method=post action=/write/send onsubmit="event.preventDefault(); post('send', to.value)">
  <label>To <input id=to></label> <label>PIN <input id=pin type=password value=4711-pin></label> <button id=send>Send</button>
</form>
<p><input id=file type=file aria-label=Attachment onchange="post('file')">
<p><button id=tidy onclick="confirm('Delete all old mail?') && post('tidy')">Tidy</button>
<p><span id=bin style="padding: 20px" onpointerup="post('dropped')">Trash</span>`;

/** `writes()` lists what the server has received since the last call. */
export function mailApp(site, host) {
  site.route('/write/', (_, response) => response.end());
  let seen = site.requests.length;
  const writes = () => {
    const fresh = site.requests.slice(seen).filter(({ method }) => method === 'POST');
    seen = site.requests.length;
    return fresh.map(({ url, body }) => `${url.replace('/write/', '')} ${body}`.trim());
  };
  return { url: site.page(PAGE, { host }), writes };
}
