// Shows the picture of the tab that this one stands in front of. `browser/cover.js` says why.

const key = `cover-${location.hash.slice(1)}`;
const { [key]: picture } = await chrome.storage.session.get(key);
if (picture) document.images[0].src = `data:image/jpeg;base64,${picture}`;

export {};
