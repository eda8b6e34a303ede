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
    ],
)
def test_leaves_ordinary_text(text):
    assert secrets.mask(text) == text


def test_output_that_echoes_a_commands_secret_is_masked():
    assert secrets.mask(f"rejected {VALUE}", *secrets.find(f"login --token={VALUE}")) == "rejected ***"


def test_a_short_value_is_masked_only_where_it_is_assigned():
    assert secrets.mask("PASSWORD=test npm test") == "PASSWORD=*** npm test"
