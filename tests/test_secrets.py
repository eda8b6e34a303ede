import pytest

from sprag import secrets

VALUE = "Zq81kVm3Lp0wXy7TbN4c"


@pytest.mark.parametrize(
    "template",
    [
        "export DEPLOY_TOKEN={}",
        "PGPASSWORD='{}' psql",
        "AWS_SECRET_ACCESS_KEY={} aws s3 ls",
        "aws configure set aws_secret_access_key {}",
        'curl -H "Authorization: Bearer {}" host',
        "curl -H 'X-Api-Key: {}' host",
        "curl -u admin:{} host",
        "curl 'https://host/x?access_token={}&a=1'",
        "psql postgres://app:{}@db/shop",
        "git clone https://{}@host/repo",
        "mysql -u root -p{} shop",
        "docker login -u me -p {}",
        "echo {} | docker login --password-stdin",
        "deploy --api-key {}",
        "deploy --password {}",
        '{{"client_secret": "{}"}}',
        '-d "{{\\"password\\":\\"{}\\"}}"',
        "password: {}",
        "error: invalid token {}",
        "비밀번호는 {}입니다",
        "use sk-ant-api03-{} here",
        "ghp_{}",
        "xai-{}",
        "tskey-auth-{}",
        "https://api.telegram.org/bot123456789:AA{0}{0}/getMe",
        "https://maps.test/api?key={}",
        "postgres://app:ab/{}@db/shop",
        "curl --cookie 'sid={}' host",
        "gh secret set DEPLOY --body {}",
        "kubectl create secret generic db --from-literal=url={}",
        "aws secretsmanager create-secret --secret-string {}",
        "echo '{}' | sudo -S apt update",
        "keytool -list -storepass {}",
        "sqlcmd -S db -U sa -P {}",
        "<password>{}</password>",
        "const token = `{}`",
        'api_key: str = "{}"',
        'password    = "{}"',
        'os.environ["API_KEY"] = "{}"',
        "define('DB_PASSWORD', '{}');",
        'get(url, auth=("me", "{}"))',
        "FROM alpine\nENV API_TOKEN {}",
        "DB_PASS: {}",
        "secret_key = b'{}'",
        "twine upload -u __token__ -p {}",
        "ngrok config add-authtoken {}",
        "setx API_TOKEN {}",
        "client-key-data: {}",
        "- name: DB_PASSWORD\n  value: {}",
        "PASSWORD=pass({})",
        "SECRET_KEY=/{}/x",
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n",
    ],
)
def test_masks(template):
    masked = secrets.mask(template.format(VALUE))
    assert VALUE not in masked
    assert secrets.MASK in masked
    assert secrets.mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "git checkout 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
        "NPM_TOKEN=$NPM_TOKEN npm publish",
        'TOKEN="$(cat ~/.token)" deploy',
        "SyntaxError: Unexpected token: expected one of",
        "--- PASS: TestLogin",
        "max_tokens=4096",
        "grep -rn password src/",
        "http://localhost:8080/a@b",
        "error: DEPLOY_TOKEN is not set",
        "token = get_token()",
        'password = request.form["password"]',
        "apiKey: process.env.API_KEY,",
        "def login(user: str, password: str) -> None:",
        'names = ["API_TOKEN", "S3_BUCKET"]',
        "cache_key = name",
        "const token = await login()",
        "docker build --secret id=npm,src=.npmrc .",
        "--- PASS: TestTrailer/sha256 (0.01s)",
        "password := values[n:]",
        "git log --show-signature main",
        "PWD=/home/dev/shop",
        "GOOGLE_APPLICATION_CREDENTIALS=~/keys/ci.json",
        "cat: /etc/passwd: Permission denied",
        "git switch glob-patterns-for-the-watcher",
        "usage: login <token> [options]",
    ],
)
def test_leaves_ordinary_text(text):
    assert secrets.mask(text) == text


def test_output_that_echoes_a_commands_secret_is_masked():
    assert secrets.mask(f"rejected {VALUE}", *secrets.find(f"login --token={VALUE}")) == "rejected ***"


def test_a_short_value_is_masked_only_where_it_is_assigned():
    assert secrets.mask("PASSWORD=test npm test") == "PASSWORD=*** npm test"
