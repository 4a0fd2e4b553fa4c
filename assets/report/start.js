// Unpacks the plotting library and the data, and draws the page.

function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; ++index) bytes[index] = binary.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

/** Counts beyond 2^53 become BigInts, so that every digit is shown. */
function parseExactly(text) {
  return JSON.parse(text, (_, value, context) =>
    value > Number.MAX_SAFE_INTEGER && /^\d+$/.test(context?.source) ? BigInt(context.source) : value,
  );
}

const embedded = (id) => unpack(document.getElementById(id).textContent);
const [library, data] = await Promise.all(["plotly", "data"].map(embedded));
// The hint has Chromium compile the library in one pass, which is quicker.
document.head.append(element("script", {}, "//# allFunctionsCalledOnLoad\n", library));
const main = document.querySelector("main");
main.append(...(await draw(parseExactly(data))).flat().filter(Boolean));
await Promise.all(drawing);
main.ariaBusy = "false";
