import pytest

from sprag.calls import kinds

EXAMPLES = {
    kinds.NEUTRAL: ["cd x", "echo 'pytest passed'", ""],
    kinds.LOOKUP: [
        "git -C x log --oneline | head",
        "sed -n 1,9p a.py",
        "find . -name '*.go' -exec grep -l x {} +",
        "gh pr view 3",
        "git branch -a",
        "node --version",
    ],
    kinds.CHECK: [
        "python3.12 -m pytest -q 2>&1 | tail",
        "npm run test:unit",
        "pdm run test",
        "go vet ./...",
        "./gradlew clean testDebugUnitTest",
        "cargo fmt --check",
        "bundle exec rspec > /tmp/out",
        "./scripts/run_tests.sh",
        "python manage.py test",
        "docker compose exec node npm test",
        "php vendor/bin/phpunit",
        "zig build test",
        "yarn workspace web test",
        "clojure -M:test",
        "Rscript -e 'devtools::test()'",
    ],
    kinds.BUILD: ["make", "cargo build --release", "mvn clean install", "pnpm --filter web build"],
    kinds.RUN: ["python app.py", "go run .", "./bin/shop"],
    kinds.CHANGE: [
        "git commit -m test",
        "npm ci",
        "npm version major",
        "find . -delete",
        "git branch -D x",
        "git stash",
        "./deploy.sh",
    ],
    kinds.EDIT: ["sed -i s/a/b/ x.py", "echo x >> a.py", "ruff check --fix .", "gofmt -w ."],
}


@pytest.mark.parametrize(("line", "kind"), [(line, kind) for kind, lines in EXAMPLES.items() for line in lines])
def test_kind_of_line(line, kind):
    assert kinds.of_line(line) == kind
