// The data that a page carries.

/** Undoes `pack` in shell.cpp. @returns {Promise<unknown>} */
function readData() {
  const bytes = atob(document.getElementById("data")?.textContent ?? "");
  const deflated = new Uint8Array(bytes.length).map((_, index) => bytes.charCodeAt(index));
  return new Response(new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

