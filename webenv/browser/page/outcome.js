// An action can leave a check behind, which runs once the page has settled and says whether the action took.

let pendingCheck = null;

// `check` gives nothing if all is well, or else `{error}` or `{notice}`: the rest of a sentence about `subject`.
function checkLater(subject, check) {
  pendingCheck = { subject, check };
}

function takeOutcome() {
  const { subject, check } = pendingCheck ?? {};
  pendingCheck = null;
  const { error, notice } = check?.() ?? {};
  return { error: error && `${subject} ${error}.`.toWellFormed(), notice: notice && `Note: ${subject} ${notice}.`.toWellFormed() };
}

const quoted = (text) => native.stringify(clipped(text, 80));
