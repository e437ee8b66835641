"""The built-in suites and their lock. `webenv suites --update` writes the files beside this one."""
