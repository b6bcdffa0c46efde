// IndexedDB with promises. Unlike `chrome.storage.local`, it is out of a content script's reach.

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * The only store of a database, in a new transaction.
 * @param {string} database
 * @param {string} name
 * @param {IDBTransactionMode} mode
 * @param {IDBObjectStoreParameters & IDBTransactionOptions} [options]
 */
export async function objectStore(database, name, mode, options) {
  const opening = indexedDB.open(database);
  opening.onupgradeneeded = () => opening.result.createObjectStore(name, options);
  const opened = await resultOf(opening);
  const store = opened.transaction(name, mode, options).objectStore(name);
  opened.close();
  return store;
}
