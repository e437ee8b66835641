document.body.innerHTML = "<div id=editor style='height: 300px'></div>";
const script = Object.assign(document.createElement("script"), { src: "/node_modules/monaco-editor/min/vs/loader.js" });
script.onload = () => {
  window.require.config({ paths: { vs: "/node_modules/monaco-editor/min/vs" } });
  window.require(["vs/editor/editor.main"], () => {
    const editor = monaco.editor.create(document.getElementById("editor"), { value: "retries = 1\nprint(retries)", language: "python" });
    window.state = () => editor.getValue();
  });
};
document.head.append(script);
