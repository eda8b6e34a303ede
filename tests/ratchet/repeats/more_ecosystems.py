# ruff: noqa: E501
"""A second set in the form of `ecosystems`, written after the classifier was tuned on that one."""

# fmt: off
CAUSES = [
    ("deps.get", "mix test test/{x}_test.exs", "Unchecked dependencies for environment test:\n* jason (Hex package)\n  the dependency is not available, run \"mix deps.get\"\n** (Mix) Can't continue due to errors on dependencies", "mix deps.get && mix test test/{x}_test.exs"),
    ("prisma generate", "node scripts/{x}.js", "Error: @prisma/client did not initialize yet. Please run \"prisma generate\" and try to import it again.\n    at new PrismaClient (/app/node_modules/.prisma/client/index.js:43:11)", "npx prisma generate && node scripts/{x}.js"),
    ("--allow-net", "deno run {x}.ts", "error: Uncaught (in promise) NotCapable: Requires net access to \"0.0.0.0:8000\", run again with the --allow-net flag", "deno run --allow-net {x}.ts"),
    ("DEVELOPER_DIR", "xcodebuild -scheme {x}", "xcode-select: error: tool 'xcodebuild' requires Xcode, but active developer directory '/Library/Developer/CommandLineTools' is a command line tools instance", "DEVELOPER_DIR=/Applications/Xcode.app xcodebuild -scheme {x}"),
    ("LANG=", "pod install", "WARNING: CocoaPods requires your terminal to be using UTF-8 encoding.\n/ruby/unicode_normalize/normalize.rb:141:in `normalize': Unicode Normalization not appropriate for ASCII-8BIT (Encoding::CompatibilityError)\n\tfrom /gems/cocoapods/config.rb:167:in `installation_root'", "LANG=en_US.UTF-8 pod install"),
    ("--project", "gcloud run services describe {x}", "ERROR: (gcloud.run.services.describe) The required property [project] is not currently set.", "gcloud run services describe {x} --project acme"),
    ("--vault-password-file", "ansible-playbook {x}.yml", "ERROR! Attempting to decrypt but no vault secrets found", "ansible-playbook {x}.yml --vault-password-file .vault"),
    ("--rebase", "git push origin {x}", "To github.com:a/b.git\n ! [rejected]        {x} -> {x} (fetch first)\nerror: failed to push some refs to 'github.com:a/b.git'\nhint: Updates were rejected because the remote contains work that you do not", "git pull --rebase && git push origin {x}"),
    ("master", "git diff main -- {x}", "fatal: bad revision 'main'", "git diff master -- {x}"),
    ("-v-", "date -d '3 days ago' +%F", "date: illegal option -- d\nusage: date [-jnRu] [-I[date|hours|minutes|seconds]]", "date -v-3d +%F"),
    (None, "bash {x}.sh", "{x}.sh: line 2: $'\\r': command not found", None),
    ("MSYS_NO_PATHCONV", "docker run -w /app {x}", "docker: Error response from daemon: the working directory 'C:/Program Files/Git/app' is invalid, it needs to be an absolute path.", "MSYS_NO_PATHCONV=1 docker run -w /app {x}"),
    ("-am", "mvn -pl {x} package", "[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal on project {x}: Could not resolve dependencies for project com.acme:{x}:jar:1.0: The following artifacts could not be resolved: com.acme:common:jar:1.0 (absent): Could not find artifact com.acme:common:jar:1.0 -> [Help 1]", "mvn -pl {x} -am package"),
    ("--test-threads", "cargo test", "test db::insert ... FAILED\nthread 'db::insert' panicked at src/db.rs:40:5:\ncalled `Result::unwrap()` on an `Err` value: database is locked\ntest result: FAILED. 8 passed; 1 failed", "cargo test -- --test-threads=1"),
    ("PKG_CONFIG_PATH", "cargo build -p {x}", "error: failed to run custom build command for `openssl-sys v0.9.102`\nCaused by:\n  Could not find directory of OpenSSL installation, and this `-sys` crate cannot", "PKG_CONFIG_PATH=/opt/ssl cargo build -p {x}"),
    ("GOPRIVATE", "go get github.com/acme/{x}", "go: github.com/acme/{x}@v1.2.0: verifying module: github.com/acme/{x}@v1.2.0: reading https://sum.golang.org/lookup/github.com/acme/{x}@v1.2.0: 404 Not Found", "GOPRIVATE=github.com/acme go get github.com/acme/{x}"),
    ("nvm use", "yarn build", "error {x}@1.0.0: The engine \"node\" is incompatible with this module. Expected version \">=20\". Got \"18.19.0\"\nerror Commands cannot run with an incompatible environment.", "nvm use 20 && yarn build"),
    ("cd ", "npm run dev", "npm error code ENOENT\nnpm error syscall open\nnpm error path /src/package.json\nnpm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open '/src/package.json'", "cd web && npm run dev"),
    ("activate", "alembic upgrade head", "sh: 1: alembic: not found", "source .venv/bin/activate && alembic upgrade head"),
    ("DJANGO_SETTINGS_MODULE", "pytest {x}", "E   django.core.exceptions.ImproperlyConfigured: Requested setting INSTALLED_APPS, but settings are not configured.\n=== 1 error in 0.31s ===", "DJANGO_SETTINGS_MODULE=app.settings pytest {x}"),
    (None, "terraform apply", "Plan: 1 to add, 0 to change, 0 to destroy.\nDo you want to perform these actions?\n  Enter a value: ╷\n│ Error: error asking for approval: EOF", "terraform apply -auto-approve"),
    ("-y", "apt-get install {x}", "The following NEW packages will be installed:\n  {x}\nDo you want to continue? [Y/n] Abort.", "apt-get install -y {x}"),
]

TOOL_CAUSES = [
    ("mcp__github__create_pull_request", {"title": "{x}"}, "failed to create pull request: POST https://api.github.com/repos/a/b/pulls: 403 Resource not accessible by personal access token []"),
    ("mcp__playwright__browser_navigate", {"url": "http://localhost/{x}"}, "Error: Browser is already in use for /tmp/mcp-chrome-3fa91c, use --isolated to run multiple instances of the same browser"),
    ("Write", {"file_path": "/etc/hosts"}, "EACCES: permission denied, open '/etc/hosts'"),
]

NOISE = [
    ("mix test", "  1) test totals (CartTest)\n     Assertion with == failed\n     left:  3\n     right: 4\n5 tests, 1 failure", False),
    ("swift build", "/src/Cart.swift:9:12: error: cannot find 'totl' in scope\nerror: fatalError", False),
    ("vendor/bin/phpunit", "There was 1 failure:\n1) CartTest::testTotal\nFailed asserting that 3 is identical to 4.\nFAILURES!\nTests: 3, Assertions: 3, Failures: 1.", False),
    ("npx vitest run", " FAIL  src/a.test.ts > adds\nError: Unable to find an element with the text: Total\n Test Files  1 failed (1)\n      Tests  1 failed | 3 passed (4)", False),
    ("npx playwright test", "  1) [chromium] › login.spec.ts:5:1 › logs in\n    Error: locator.click: Target closed\n  1 failed\n  4 passed (9.1s)", False),
    ("npm run lint", "/src/a.js\n  3:7  error  'x' is assigned a value but never used  no-unused-vars\n✖ 1 problem (1 error, 0 warnings)", False),
    ("npm run build", "error during build:\n[vite]: Rollup failed to resolve import \"./Cart\" from \"src/App.tsx\".", True),
    ("shellcheck run.sh", "In run.sh line 4:\nrm $f\n   ^-- SC2086 (info): Double quote to prevent globbing and word splitting.", False),
    ("flutter analyze", "  error • Undefined name 'totl' • lib/cart.dart:9:12 • undefined_identifier\n1 issue found. (ran in 2.1s)", False),
    ("python -m unittest", "ERROR: test_load (test_io.IoTest)\nTraceback (most recent call last):\nFileNotFoundError: [Errno 2] No such file or directory: 'a.csv'\nRan 4 tests in 0.01s\nFAILED (errors=1)", False),
    ("go run .", "panic: runtime error: index out of range [3] with length 3\ngoroutine 1 [running]:\nexit status 2", False),
    ("java Main", "Exception in thread \"main\" java.lang.NullPointerException: Cannot invoke \"String.length()\" because \"s\" is null\n\tat Main.main(Main.java:4)", False),
    ("terraform plan -detailed-exitcode", "Plan: 1 to add, 0 to change, 0 to destroy.", False),
    ("git rebase main", "CONFLICT (content): Merge conflict in a.py\nerror: could not apply 3fa91c2... wip", False),
    ("git rev-parse --verify topic", "fatal: Needed a single revision", False),
    ("systemctl is-active nginx", "inactive", False),
    ("lsof -i :3000", "", False),
    ("brew list jq", "Error: No such keg: /opt/homebrew/Cellar/jq", False),
    ("npm view left-padd", "npm error code E404\nnpm error 404 Not Found - GET https://registry.example/left-padd - Not found", False),
    ("mkdir out", "mkdir: out: File exists", False),
    ("docker run {x}", "Unable to find image '{x}:latest' locally\ndocker: Error response from daemon: pull access denied for {x}, repository does not exist or may require 'docker login'", False),
    ("cd {x}", "bash: line 1: cd: {x}: No such file or directory", False),
    ("./{x}.sh", "bash: ./{x}.sh: Permission denied", False),
    ("gcc {x}.c", "{x}.c:1:10: fatal error: {x}.h: No such file or directory", False),
]

TOOL_NOISE = [
    ("mcp__github__get_file_contents", {"path": "README"}, "Not Found: Resource not found"),
    ("Bash", {"command": "npm run e2e"}, "Command timed out after 2m 0.0s"),
    ("ExitPlanMode", {}, "keep the old schema please"),
]
