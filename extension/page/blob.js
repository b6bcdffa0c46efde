// Reads a file that a page of this origin has made, as apps do before they show a PDF.

/**
 * @param {string} url
 * @param {number} maxBytes
 * @returns {Promise<{size: number, dataUrl?: string} | null>} Null once the page has let go of it.
 */
export async function readBlob(url, maxBytes) {
  const blob = await fetch(url).then(
    (response) => response.blob(),
    () => null,
  );
  if (!blob || blob.size > maxBytes) return blob && { size: blob.size };
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  await new Promise((resolve) => reader.addEventListener('loadend', resolve));
  return { size: blob.size, dataUrl: String(reader.result) };
}
