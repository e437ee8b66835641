import "trix";
import "trix/dist/trix.css";

document.body.innerHTML = `<input id=note type=hidden value="Earlier text"><trix-editor input=note aria-label=Note></trix-editor>`;
window.state = () => document.querySelector("trix-editor").editor.getDocument().toString();
