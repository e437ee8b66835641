// Copies the page's pictures, for agents that look at each one by itself.

const MIN_PICTURE_SIDE = 32;
const MAX_PICTURE_SIDE = 512;
const MAX_PICTURES = 60;
const MAX_TOTAL_PIXELS = 6e6;

// Pairs of a line of the last snapshot and a PNG in base64.
async function pictures() {
  const isLarge = ({ width, height }) => Math.min(width, height) >= MIN_PICTURE_SIDE;
  const images = [...document.images].filter((image) => image.checkVisibility() && isLarge(image)).slice(0, MAX_PICTURES);
  await awaitPictures(images.filter((image) => !image.complete));
  const copies = [];
  let pixels = 0;
  for (const image of images.filter((image) => image.naturalWidth && image.naturalHeight)) {
    const scale = Math.min(1, MAX_PICTURE_SIDE / Math.max(image.naturalWidth, image.naturalHeight));
    const [width, height] = [image.naturalWidth, image.naturalHeight].map((side) => Math.ceil(side * scale));
    if ((pixels += width * height) > MAX_TOTAL_PIXELS) break;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    try {
      copies.push([lineOfPicture(image), canvas.toDataURL().split(",")[1]]);
    } catch {
      // Another origin's picture may be shown, but not read.
    }
  }
  return copies;
}

// A picture with no line of its own goes to the nearest element that has one: its link, or its card's title.
function lineOfPicture(image) {
  for (let around = image; around; around = around.parentElement) {
    const line = listed.findIndex(({ node, hasId }) => hasId && around.contains(node));
    if (line >= 0) return line;
  }
  return -1;
}
