import CodeMirror from "codemirror";
import "codemirror/addon/edit/closebrackets";
import "codemirror/lib/codemirror.css";
import "codemirror/mode/python/python";

const editor = CodeMirror(document.body, { value: "retries = 1\nprint(retries)", mode: "python", lineNumbers: true, autoCloseBrackets: true });
window.state = () => editor.getValue();
