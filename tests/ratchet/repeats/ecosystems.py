# ruff: noqa: E501
"""Failures of tools that the labelled data does not have. Written from memory of their wording; model-labelled.

A cause is (what its draft must name, the failing command, its output, the command that worked). It happens in two
sessions, with `{x}` standing for a name that differs between them. Noise happens in two sessions too.
"""

# fmt: off
CAUSES = [
    ("go mod tidy", "go build ./...", "internal/{x}/db.go:9:2: missing go.sum entry for module providing package github.com/lib/pq (imported by example.com/api/internal/{x}); to add:\n\tgo get example.com/api/internal/{x}", "go mod tidy && go build ./..."),
    ("-buildvcs=false", "go build -o bin/{x} ./cmd/{x}", "error obtaining VCS status: exit status 128\n\tUse -buildvcs=false to disable VCS stamping.", "go build -buildvcs=false -o bin/{x} ./cmd/{x}"),
    ("CGO_ENABLED=1", "go test -race ./{x}/...", "go: -race requires cgo; enable cgo by setting CGO_ENABLED=1", "CGO_ENABLED=1 go test -race ./{x}/..."),
    ("--bin", "cargo run -- {x}", "error: `cargo run` could not determine which binary to run. Use the `--bin` option to specify a binary, or the `default-run` manifest key.\navailable binaries: cli, server", "cargo run --bin cli -- {x}"),
    ("SQLX_OFFLINE=true", "cargo check", "    Checking api v0.1.0 (/src/api)\nerror: set `DATABASE_URL` to use query macros online, or run `cargo sqlx prepare` to update the query cache\n  --> src/{x}.rs:14:5\nerror: could not compile `api` (lib) due to 3 previous errors", "SQLX_OFFLINE=true cargo check"),
    ("JAVA_HOME=", "mvn -q compile", "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.11.0:compile (default-compile) on project {x}: Fatal error compiling: error: invalid target release: 21 -> [Help 1]\n[ERROR] Re-run Maven using the -X switch to enable full debug logging.", "JAVA_HOME=/opt/jdk21 mvn -q compile"),
    ("./gradlew", "gradle :{x}:test", "zsh:1: command not found: gradle", "./gradlew :{x}:test"),
    ("ANDROID_HOME=", "./gradlew assembleDebug", "FAILURE: Build failed with an exception.\n* What went wrong:\nCould not determine the dependencies of task ':{x}:compileDebugJavaWithJavac'.\n> SDK location not found. Define a valid SDK location with an ANDROID_HOME environment variable or by setting the sdk.dir path.\nBUILD FAILED in 2s", "ANDROID_HOME=~/sdk ./gradlew assembleDebug"),
    ("bundle exec", "rspec spec/{x}_spec.rb", "/gems/bundler-2.5.3/lib/bundler/runtime.rb:304:in `check_for_activated_spec!': You have already activated rspec-core 3.13.0, but your Gemfile requires rspec-core 3.12.2. Prepending `bundle exec` to your command may solve this. (Gem::LoadError)", "bundle exec rspec spec/{x}_spec.rb"),
    ("db:migrate", "bin/rails test test/{x}_test.rb", "Migrations are pending. To resolve this issue, run:\n        bin/rails db:migrate\nYou have 1 pending migration:\ndb/migrate/20260101_add_{x}.rb", "bin/rails db:migrate && bin/rails test test/{x}_test.rb"),
    ("docker compose", "docker-compose logs {x}", "/bin/bash: line 1: docker-compose: command not found", "docker compose logs {x}"),
    ("docker exec {x}", "docker exec -it {x} ls", "the input device is not a TTY", "docker exec {x} ls"),
    ("--platform", "docker pull acme/{x}", "no matching manifest for linux/arm64/v8 in the manifest list entries", "docker pull --platform linux/amd64 acme/{x}"),
    ("terraform init", "terraform plan", '╷\n│ Error: Backend initialization required, please run "terraform init"\n│\n│ Reason: Initial configuration of the requested backend "s3"\n╵', "terraform init && terraform plan"),
    ("-var-file", "terraform plan -input=false", '╷\n│ Error: No value for required variable\n│   on variables.tf line 1:\n│    1: variable "{x}" {\n╵', "terraform plan -input=false -var-file=dev.tfvars"),
    ("--profile", "aws s3 ls s3://{x}", 'Unable to locate credentials. You can configure credentials by running "aws configure".', "aws s3 ls s3://{x} --profile dev"),
    ("--context", "kubectl get pods -n {x}", "The connection to the server localhost:8080 was refused - did you specify the right host or port?", "kubectl get pods -n {x} --context dev"),
    ("sed -i ''", "sed -i 's/a/b/' {x}.txt", 'sed: 1: "{x}.txt": invalid command code f', "sed -i '' 's/a/b/' {x}.txt"),
    ("grep -E", "grep -P '\\d+' {x}.log", "grep: invalid option -- P\nusage: grep [-abcdDEFGHhIiJLlMmnOopqRSsUVvwXxZz] [-A num]", "grep -E '[0-9]+' {x}.log"),
    ("gtimeout", "timeout 5 ./{x}", "(eval):1: command not found: timeout", "gtimeout 5 ./{x}"),
    (None, "rm -f build/{x}*.o", "(eval):1: no matches found: build/{x}*.o", None),
    ("uv pip", "pip install {x}", "error: externally-managed-environment\n× This environment is externally managed", "uv pip install {x}"),
    ("py ", "python3 {x}.py", "Python was not found; run without arguments to install from the Microsoft Store, or disable this shortcut from Settings > Manage App Execution Aliases.", "py {x}.py"),
    (None, 'cmd //c "make {x}"', "'make' is not recognized as an internal or external command,\noperable program or batch file.", None),
    ("PYTHONUTF8=1", "python {x}.py", "Traceback (most recent call last):\n  File \"C:\\src\\{x}.py\", line 3, in <module>\n    print(name)\nUnicodeEncodeError: 'cp949' codec can't encode character '\\u2014' in position 4: illegal multibyte sequence", "PYTHONUTF8=1 python {x}.py"),
    ("--legacy-peer-deps", "npm install {x}", "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree\nnpm error Found: react@19.0.0", "npm install {x} --legacy-peer-deps"),
    ("-w", "pnpm add {x}", " ERR_PNPM_ADDING_TO_ROOT  Running this command will add the dependency to the workspace root, which might not be what you want - if you really meant it, make it explicit by running this command again with the -w flag (or --workspace-root).", "pnpm add -w {x}"),
    ("TZ=UTC", "npx jest", "FAIL src/date.test.js\n  ● formats midnight\n    expect(received).toBe(expected)\n    Expected: \"00:00\"\n    Received: \"09:00\"\nTests:       1 failed, 40 passed, 41 total", "TZ=UTC npx jest"),
    ("-std=c++17", "g++ -c {x}.cpp", "{x}.cpp:4:10: error: 'optional' in namespace 'std' does not name a template type", "g++ -std=c++17 -c {x}.cpp"),
    ("docker compose up", "psql -h localhost -c 'select 1' {x}", 'psql: error: connection to server at "localhost" (127.0.0.1), port 5432 failed: Connection refused', "docker compose up -d db && psql -h localhost -c 'select 1' {x}"),
    (None, "redis-cli get {x}", "Could not connect to Redis at 127.0.0.1:6379: Connection refused", None),
    ("git commit", "git commit -m 'Add {x}'", "⧗   input: Add {x}\n✖   subject may not be empty [subject-empty]\n✖   type may not be empty [type-empty]\n✖   found 2 problems, 0 warnings\nhusky - commit-msg script failed (code 1)", "git commit -m 'feat: add {x}'"),
    ("--squash", "gh pr merge {x} --merge", "GraphQL: Merge commits are not allowed on this repository. (mergePullRequest)", "gh pr merge {x} --squash"),
    ("--project", "dotnet ef migrations add {x}", "No project was found. Change the current working directory or use the --project option.", "dotnet ef migrations add {x} --project src/Data"),
    ("helm dependency", "helm template {x} chart", "Error: An error occurred while checking for chart dependencies. You may need to run `helm dependency build` to fetch missing dependencies: found in Chart.yaml, but missing in charts/ directory: redis", "helm dependency build chart && helm template {x} chart"),
    ("memory_limit", "php vendor/bin/phpstan analyse {x}", "PHP Fatal error:  Allowed memory size of 134217728 bytes exhausted (tried to allocate 20480 bytes) in /app/{x}/Parser.php on line 88", "php -d memory_limit=1G vendor/bin/phpstan analyse {x}"),
]

# (tool, input, error)
TOOL_CAUSES = [
    ("WebFetch", {"url": "https://medium.com/{x}"}, "Request failed with status code 403"),
    ("WebFetch", {"url": "https://www.reddit.com/r/{x}"}, "Claude Code is unable to fetch from www.reddit.com"),
    ("mcp__jira__create_issue", {"summary": "{x}"}, "MCP error -32602: Invalid params: projectKey is required"),
    ("mcp__db__query", {"query": "select * from {x}"}, "Error: permission denied for schema billing"),
    ("Agent", {"subagent_type": "reviewer"}, "Agent type 'reviewer' not found. Available agents: Explore, Plan, {x}"),
]

# (command, output, whether an edit to the code then made it pass)
NOISE = [
    ("go test ./...", "--- FAIL: TestTotal (0.00s)\n    cart_test.go:14: got 3, want 4\nFAIL\nFAIL\texample.com/cart\t0.01s", True),
    ("go test ./auth", "--- FAIL: TestLogin (0.00s)\n    auth_test.go:30: unexpected error: unauthorized\nFAIL", False),
    ("go vet ./...", "# example.com/cart\n./cart.go:4:2: \"fmt\" imported and not used", False),
    ("cargo build", "error[E0308]: mismatched types\n --> src/main.rs:4:18\nerror: could not compile `cli` (bin \"cli\") due to 1 previous error", False),
    ("cargo clippy -- -D warnings", "error: unused variable: `x`\n --> src/lib.rs:2:9\nerror: could not compile `cli` (lib) due to 1 previous error", True),
    ("cargo fmt --check", "Diff in /src/cli/src/main.rs:3:\n-    let x=1;\n+    let x = 1;", False),
    ("mvn test", "[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 0\n[ERROR] CartTest.total:22 expected: <4> but was: <3>\n[INFO] BUILD FAILURE", False),
    ("javac Cart.java", "Cart.java:8: error: cannot find symbol\n    return totl;\n1 error", False),
    ("./gradlew test", "CartTest > total() FAILED\n    org.opentest4j.AssertionFailedError at CartTest.java:22\n4 tests completed, 1 failed\nFAILURE: Build failed with an exception.", False),
    ("bundle exec rspec", "Failures:\n  1) Cart totals\n     Failure/Error: expect(total).to eq 4\n3 examples, 1 failure", False),
    ("bundle exec rubocop", "app/cart.rb:3:1: C: Style/Documentation: Missing top-level documentation comment.\n9 files inspected, 1 offense detected", False),
    ("npx tsc --noEmit", "src/a.ts(3,21): error TS2307: Cannot find module './b' or its corresponding type declarations.", False),
    ("mypy src", 'src/a.py:3: error: Incompatible return value type (got "int", expected "str")  [return-value]\nFound 1 error in 1 file (checked 4 source files)', False),
    ("terraform validate", '╷\n│ Error: Unsupported argument\n│   on main.tf line 4, in resource "aws_s3_bucket" "logs":\n│    4:   acll = "private"\n╵', True),
    ("terraform fmt -check", "main.tf", False),
    ("docker build .", "#8 1.2 src/a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.\nERROR: failed to solve: process \"/bin/sh -c npm run build\" did not complete successfully: exit code: 2", False),
    ("dotnet build", "C:\\src\\Cart.cs(9,20): error CS0103: The name 'totl' does not exist in the current context\nBuild FAILED.", False),
    ("python3 report.py", "Traceback (most recent call last):\n  File \"report.py\", line 9, in <module>\nTypeError: unsupported operand type(s) for +: 'int' and 'str'", False),
    ("pytest tests/test_new.py", "E   ModuleNotFoundError: No module named 'cart'\n1 error in 0.1s", True),
    ("git merge topic", "Auto-merging a.py\nCONFLICT (content): Merge conflict in a.py\nAutomatic merge failed; fix conflicts and then commit the result.", False),
    ("git commit -m wip", "On branch main\nnothing to commit, working tree clean", False),
    ("git diff --exit-code", "diff --git a/a.py b/a.py\n-raise Error('permission denied')\n+pass", False),
    ("gh pr checks", "lint\tfail\t12s\thttps://github.com/a/b/actions/runs/1", False),
    ("gh pr view", 'no pull requests found for branch "topic"', False),
    ("which terraform", "terraform not found", False),
    ("ruby --version", "bash: ruby: command not found", False),
    ("ls .env", "ls: .env: No such file or directory", False),
    ("cat notes.md; grep TODO a.py", "If you see permission denied, ask the admin.", False),
    ("kubectl get ns staging", 'Error from server (NotFound): namespaces "staging" not found', False),
    ("docker inspect web", "[]\nError: No such object: web", False),
    ("pip show rich", "WARNING: Package(s) not found: rich", False),
    ("curl -sf localhost:9000/health", "", False),
    ("pkill -f devserver", "", False),
    ("npm audit", "lodash  <4.17.21\nSeverity: high\n3 vulnerabilities (1 moderate, 2 high)", False),
    ("npm install", "npm error code ETIMEDOUT\nnpm error network request failed, reason: connect ETIMEDOUT", False),
    ("git fetch", "fatal: unable to access 'https://github.com/a/b/': The requested URL returned error: 502", False),
    # The same shape with another cause each time.
    ("make {x}", "make: *** No rule to make target '{x}'.  Stop.", False),
    ("{x} src", "zsh: command not found: {x}", False),
    ("ruby {x}.rb", "kernel_require.rb:54:in `require': cannot load such file -- {x} (LoadError)", False),
    ("git switch {x}", "fatal: invalid reference: {x}", False),
    ("cargo test --{x}", "error: unexpected argument '--{x}' found", False),
    ("sqlite3 app.db 'select * from {x}'", "Error: in prepare, no such table: {x}", False),
]

TOOL_NOISE = [
    ("WebFetch", {"url": "https://{x}.example/a"}, "Request failed with status code 403"),
    ("WebFetch", {"url": "https://docs.example/{x}"}, "Request failed with status code 404"),
    ("WebFetch", {"url": "https://slow.example/"}, "Request failed with status code 503"),
    ("mcp__jira__get_issue", {"key": "{x}"}, "Issue {x} does not exist"),
    ("mcp__jira__search", {"query": "{x}"}, "MCP error -32001: Request timed out"),
    ("Read", {"file_path": "/src/lib"}, "EISDIR: illegal operation on a directory, read"),
    ("Bash", {"command": "rm -rf x"}, "Permission to use Bash with command rm -rf x has been denied."),
    ("Bash", {"command": "npm publish"}, "PreToolUse:Bash hook error: Sprag ratchet stopped this call. E401 unauthorized"),
]
