//! What `js/url.js` needs of the URL standard.

use serde_json::{Value, json};
use url::{Url, form_urlencoded, quirks};

fn parts(url: &Url) -> Value {
    json!({
        "href": quirks::href(url), "origin": quirks::origin(url), "protocol": quirks::protocol(url),
        "username": quirks::username(url), "password": quirks::password(url), "host": quirks::host(url),
        "hostname": quirks::hostname(url), "port": quirks::port(url), "pathname": quirks::pathname(url),
        "search": quirks::search(url), "hash": quirks::hash(url),
    })
}

/// The parts as JSON, or `null` for what is no URL.
pub fn parse(input: String, base: Option<String>) -> String {
    let parsed = base.map_or_else(|| Url::parse(&input), |base| Url::parse(&base)?.join(&input));
    json!(parsed.ok().as_ref().map(parts)).to_string()
}

/// The address with one part replaced. As in a browser, a value that does not fit changes nothing.
pub fn with_part(href: String, part: String, value: String) -> String {
    let Ok(mut url) = Url::parse(&href) else { return href };
    match part.as_str() {
        "protocol" => _ = quirks::set_protocol(&mut url, &value),
        "username" => _ = quirks::set_username(&mut url, &value),
        "password" => _ = quirks::set_password(&mut url, &value),
        "host" => _ = quirks::set_host(&mut url, &value),
        "hostname" => _ = quirks::set_hostname(&mut url, &value),
        "port" => _ = quirks::set_port(&mut url, &value),
        "pathname" => quirks::set_pathname(&mut url, &value),
        "search" => quirks::set_search(&mut url, &value),
        "hash" => quirks::set_hash(&mut url, &value),
        _ => {}
    }
    url.into()
}

pub fn parse_query(query: String) -> Vec<Vec<String>> {
    form_urlencoded::parse(query.as_bytes()).map(|(name, value)| vec![name.into(), value.into()]).collect()
}

pub fn encode_for_query(text: String) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
