import { basicSetup, EditorView } from "codemirror6";

const view = new EditorView({ doc: "retries = 1\nprint(retries)", extensions: [basicSetup], parent: document.body });
window.state = () => view.state.doc.toString();
