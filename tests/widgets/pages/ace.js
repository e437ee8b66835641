import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-python";

document.body.innerHTML = "<div id=editor style='height: 300px'></div>";
const editor = ace.edit("editor", { value: "retries = 1\nprint(retries)", mode: "ace/mode/python" });
window.state = () => editor.getValue();
