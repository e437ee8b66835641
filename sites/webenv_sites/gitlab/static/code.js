// Clicking a line of a diff moves the review form under it.
function review(line) {
  const form = document.getElementById("line-form");
  form.path.value = line.closest("[data-path]").dataset.path;
  form.line.value = line.dataset.line;
  form.hidden = false;
  showPreview(form.querySelector(".markdown-editor"), false);
  line.after(form);
  form.body.focus();
}

// When the diff has been drawn anew, a form that is still open goes back under its line.
document.addEventListener("redrawn", () => {
  const form = document.getElementById("line-form");
  if (!form || form.hidden) return;
  const file = [...document.querySelectorAll("[data-path]")].find((each) => each.dataset.path === form.path.value);
  file?.querySelector(`[data-line="${form.line.value}"]`)?.after(form);
});

on("click", ".commentable > .line", (line) => getSelection().isCollapsed && review(line));
on("keydown", ".commentable > .line", (line, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  review(line);
});

// Colours are painted over the text without touching the DOM, so a file stays one run of text.
const TOKENS = new RegExp(
  [
    String.raw`(?<comment>(?<!\S)(?:#\s|//).*|/\*[^]*?\*/|<!--[^]*?-->)`,
    String.raw`(?<string>"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*')`,
    String.raw`(?<keyword></?[a-z][\w-]*|\b(?:class|const|def|else|export|fn|for|from|func|function|if|import|let|package|pub|raise|return|type|use|var|while)\b)`,
  ].join("|"),
  "g",
);

const source = document.querySelector("[data-colours]")?.firstChild;
if (source && CSS.highlights) {
  for (const kind of ["comment", "string", "keyword"]) CSS.highlights.set(kind, new Highlight());
  for (const { 0: text, index, groups } of source.data.matchAll(TOKENS)) {
    const range = new StaticRange({ startContainer: source, startOffset: index, endContainer: source, endOffset: index + text.length });
    CSS.highlights.get(Object.keys(groups).find((kind) => groups[kind])).add(range);
  }
}
