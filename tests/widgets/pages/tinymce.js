document.body.innerHTML = "<textarea id=editor><p>Earlier text</p></textarea>";
// It fetches its own theme and skin from beside its script.
const script = Object.assign(document.createElement("script"), { src: "/node_modules/tinymce/tinymce.min.js" });
script.onload = () => tinymce.init({ selector: "#editor", license_key: "gpl", promotion: false, menubar: false });
document.head.append(script);
window.state = () => tinymce.activeEditor.getContent();
