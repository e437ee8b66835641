import Quill from "quill";
import "quill/dist/quill.snow.css";

document.body.innerHTML = "<div id=editor><p>Earlier <b>text</b></p></div>";
const quill = new Quill("#editor", { theme: "snow" });
window.state = () => quill.getContents().ops;
