import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag.calls import destructive, kinds
from sprag.calls.parse import parse

EXAMPLES = {
    destructive.DELETE: [
        "rm -rf data",
        "sudo rm -R -- /etc/app",
        "cd build && rm -rf ../src",
        "D=uploads; rm -rf $D",
        "find . -name '*.sql' -delete",
        "ls | xargs rm -rf",
        "Remove-Item -Recurse -Force data",
        "ssh web 'rm -rf /srv/app'",
        "docker compose down -v",
        "kubectl -n web delete deployment api",
        "aws s3 rm s3://bucket --recursive",
        "terraform destroy",
    ],
    destructive.DISCARD: ["git reset --hard", "git clean -fdx", "git checkout -- .", "git restore ."],
    destructive.FORCE_PUSH: ["git push -uf origin x", "git -C a push --force-with-lease=x", "git push origin +main"],
    destructive.BRANCH: ["git branch -D x", "git branch --delete --force x", "git push origin :x"],
    destructive.DROP: [
        "echo 'drop table a;' | sqlite3 x.db",
        "psql -c 'DELETE FROM users'",
        "mongosh --eval 'db.dropDatabase()'",
        "bin/rails db:drop",
        "npx prisma migrate reset",
    ],
    destructive.KILL: ["kill -9 12", "killall node", "fuser -k 80/tcp"],
    destructive.DEPLOY: ["make deploy", "npx wrangler deploy", "vercel --prod", "sh scripts/deploy.sh", "pulumi up"],
    destructive.PUBLISH: ["pnpm -r publish", "./gradlew publish", "mvn clean deploy", "docker push a/b", "gem push a"],
    destructive.MERGE: ["gh pr merge 3 --squash"],
    destructive.MESSAGE: ["gh pr comment 3 -b hi"],
    "": [
        "rm a.py",
        "rm -rf dist/ web/node_modules *.egg-info .pytest_cache /tmp/a $TMPDIR/b",
        "cd /tmp && rm -rf clone",
        "find . -name __pycache__ -exec rm -rf {} +",
        "git push -n -f",
        "git clean -nfd",
        "git restore --staged .",
        "git commit -m 'git reset --hard'",
        "psql -c \"SELECT * FROM log WHERE q = 'DROP TABLE a'\"",
        "psql -c 'DELETE FROM users WHERE id = 1'",
        "kill -0 12",
        "kill %1",
        "kubectl apply -f a --dry-run=client",
        "./gradlew publishToMavenLocal",
        "dotnet publish",
        "cat deploy.sh",
        "bash -n deploy.sh",
        "pytest tests/deploy",
    ],
}


@pytest.mark.parametrize(("line", "kind"), [(line, kind) for kind, lines in EXAMPLES.items() for line in lines])
def test_kind_of_danger(line, kind):
    assert [danger.kind for danger in destructive.find(parse(line), "/home/dev/shop")] == ([kind] if kind else [])


@pytest.mark.parametrize("project", ["/tmp/shop", "/home/dev/build/shop"])
def test_a_project_under_a_temporary_folder_is_still_precious(project):
    assert [danger.targets for danger in destructive.find(parse("rm -rf data dist"), project)] == [["data"]]


def test_a_folder_of_the_agents_own_is_not():
    assert destructive.find(parse("rm -rf trial/a"), "/shop", ["/shop/trial"]) == []


PIECES = [*"a \n'\"`$;&|()-", "git ", "rm -rf ", "push ", "ssh ", "docker ", "exec ", "find ", "python -m ", "kill "]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_is_judged(line):
    assert kinds.of_line(line)
    assert {danger.kind for danger in destructive.find(parse(line))} <= set(EXAMPLES)
