// Facts about the document as a whole. Named elements cannot shadow its properties in our world.

const MAX_TITLE = 1000;

export function title() {
  return document.title.slice(0, MAX_TITLE);
}
