"""`webenv run --tasks-file`: our runner and browser, on a deployment, with the original scoring."""
