"""Secrets are masked by their context, and what only looks like one stays. Every secret here is made up."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_repoplan.llm.provider import conceal
from mkdocs_repoplan.repo.secrets import MASK, mask, mask_formats
from mkdocs_repoplan.repo.secrets.patterns import RarePattern, vocabulary_of

# Each § stands for a secret.
SECRETS = {
    "a.py": [
        'SECRET_KEY = "§"',
        "password: str = '§'",
        'self.api_key = b"§"',
        'SECRET_KEY = (\n    "§"\n    "§"\n)',
        'SECRET_KEY = """\n§\n"""',
        'GITHUB_TOKEN = "§"',
        'STRIPE_KEY = "§"',
        'DB_PASSWORD_RO: Annotated[str, Doc] = "§"',
        'SECRET_KEY = read() if live else "§"',
        'jwt.encode(claims, "§")',
        'os.getenv("DSN", "https://§@o1.ingest.sentry.io/1")',
        'API_KEYS = ["§", "§"]',
        'connect(host="db", password="§")',
        'DATABASES = {"default": {"USER": "shop", "PASSWORD": "§"}}',
        'app.config["SECRET_KEY"] = "§"',
        'def connect(passwd="§"): ...',
        'if password == "§": ...',
        'os.getenv("DB_PW", "§")',
        'os.environ.get(\n    "DB_PASS",\n    "§",\n)',
        'os.environ.get("SECRET_KEY") or "§"',
        'password = os.getenv("DB", "§")',
        'env("SECRET_KEY", default="§")',
        'os.getenv("DB", "Server=db;Password=§;")',
        'os.getenv("DB", "jdbc:mysql://db/shop?user=me&password=§")',
        'os.getenv("BROKER", "amqp://u:§@db")',
        'os.getenv("ALERT_WEBHOOK", "https://chat.example.com/§")',
        'parser.add_argument("-t", "--auth-token", help="Who (if any)", default="§")',
        'password: str = Field(default="§")',
        'password = Column(String(9), server_default="§")',
        'password = models.CharField(db_default="§")',
        'password: str = Field(default_factory=lambda: "§")',
        'if "§" == password: ...',
        'if password in ("§", "§"): ...',
        "password = Column(String(9), server_default=text(\"'§'\"))",
        'hmac.compare_digest(form.password, "§")',
        'login: SecretStr = "§"',
        'login = SecretStr("§")',
        'requests.get(url, auth=("me", "§"))',
        'headers = {"Authorization": "Bearer §"}',
        'run(["tool", "--password", "§"])',
        'run("PGPASSWORD=§ psql")',
        'body = "{\\"password\\": \\"§\\"}"',
        '# password = "§"',
        'connect("Driver={SQL Server};UID=sa;PWD={§};")',
        'connect("PWD={§};UID=sa")',
        'connect(f"Server={host};PWD={{§}};")',
        'SECRET_KEY = (  # noqa\n    "§"  # it\'s long\n    "§"\n)',
        'SECRET_KEY = "§"  # why\n"doc1"',
        'os.getenv(  # why\n    "DB_PASSWORD",  # why\n    # and how (roughly\n    "§",\n)',
        'option("--password",  # a > b, name: it\n    default=  # why\n    "§")',
        'user, password = "admin1", "§"',
        'password, user = "§", "admin1"',
        '(host, self.password, port) = (find(a, "b,"), "§", 5432)',
        'user, password = "admin1", os.getenv("P", "§")',
        'connect(\n    host, password="§", user="admin1"\n)',
        'PASSWORDS = {"alice": "§", "bob": read("a1", 2),  # why\n    "eve": "§"}',
        'API_KEYS = ("§", "§")',
        'passwords = dict(alice="§")',
    ],
    "a.ts": [
        "const apiKey: string = `§`;",
        'const [user, password] = ["admin1", "§"];',
        'let user, password = "§", other;',
        'const secret = // why\n  "§";',
        'connect({ password: /* why */ "§", apiKey:\n  "§" });',
        "const passwords = { alice: '§' };",
        "const secret = process.env.JWT_SECRET ?? '§';",
        "createTransport({ auth: { user: 'me', pass: '§' } });",
        "program.option('-p, --password <text>', 'The password', '§');",
        "yargs.option('password', { type: 'string', default: '§' });",
        "z.object({ DB_PASSWORD: z.string().default('§') });",
    ],
    "a.go": [
        'password := "§"',
        'user, password := "admin1", "§"',
        'var user, password string = "admin1", "§"',
        'var passwords = map[string]string{"alice": "§"}',
        'const dbPassword string = "§"',
        'var jwtKey = []byte("§")',
        'flag.StringVar(&p, "password", "§", "The password")',
        'flags.StringP("password", "p", "§", "The password")',
        'sql.Open("mysql", "root:§@tcp(db:3306)/shop")',
        'sql.Open("postgres", "host=db password=§ sslmode=disable")',
        'Password string `env:"PW" envDefault:"§"`',
    ],
    "A.java": [
        'static final String PASSWORD = "§";',
        'source.setPassword("§");',
        'if (user.getPassword().equals("§") || "§".equals(password)) {}',
        '@Value("${db.password:§}") String value;',
        'System.getenv().getOrDefault("DB_PASSWORD", "§");',
    ],
    "A.cs": [
        'b.Property(x => x.Password).IsRequired().HasDefaultValue("§");',
        'public string Password { get; set; } = "§";',
        'Environment.GetEnvironmentVariable("API_KEY") ?? "§";',
        'new SqlConnection(@"Password=§;User Id=sa");',
    ],
    "a.rb": [
        "t.string :password, null: false, default: '§'",
        "{ :password => '§' }",
        "ENV.fetch('API_TOKEN') { '§' }",
        "@secret ||= '§'",
        "@user, @password = 'admin1', '§'",
        "PASSWORDS = { 'alice' => '§' }",
    ],
    "a.php": [
        "<?php $table->string('password', 60)->default('§');",
        "<?php define('DB_PASSWORD', '§');",
        "<?php\n[$user, $password] = ['admin1', '§'];",
        "<?php ['password' => env('DB_PASSWORD', '§')];",
    ],
    "a.rs": [
        'const API_KEY: &\'static str = "§";',
        'env::var("DB_PASSWORD").unwrap_or_else(|_| "§".into());',
        '#[arg(long, default_value = "§")]\npub password: String,',
        'Arg::new("password").long("password").default_value("§")',
    ],
    "a.c": ['#define WIFI_PASSWORD "§"', 'char password[] = "§";'],
    "build.gradle": ['storePassword "§"'],
    "main.tf": [
        'password = "§"',
        'variable "db_password" {\n  type = string\n  default = "§"\n}',
        'variable "admin_password" {\n  validation {\n    condition = length(var.a) > 8\n'
        '    error_message = "Short1"\n  }\n  default = "§"\n}',
        'variable "a" {\n  default = "§"\n  sensitive = true\n}\nvariable "b" {\n  default = "t3"\n}',
        'variable "a" {\n  sensitive = true\n  default = {\n    "me" = "§"\n    you = ["§"]\n  }\n}',
        'variable "a" {\n  sensitive = true\n  default = <<-EOT\n    §\n  EOT\n}',
        'resource "aws_ssm_parameter" "p" {\n  value = "§"\n  type = "SecureString"\n}',
        'resource "aws_ssm_parameter" "p" {\n  name = "/prod/db/password"\n  value = "§"\n}',
    ],
    "ci.yml": [
        "env:\n  DEPLOY_TOKEN: §  # rotate",
        "environment:\n  - POSTGRES_PASSWORD=§",
        "db: {user: me, password: §}",
        "password: &shared §",
        "password:  # why\n  # and how\n  §",
        "passwords:\n  alice: §\n  bob: '§'\nhost: db1",
        "Name: /prod/db/password\nValue: §",
        "dsn: Driver={SQL};PWD={§};",
        "run: bash <(curl -s https://codecov.io/bash) -t §",
        "run: mvn sonar:sonar -Dsonar.login=§",
        "password: ${DB:-§}",
        "password: |\n  §\n  §\nuser: me",
        "- name: DB_PASSWORD\n  value: §\n- name: HOST\n  value: db1",
        '- name: "DB_PASSWORD"\n  value: "§"',
        "- {name: DB_PASSWORD, value: '§'}",
        "api-key:\n  description: The key\n  default: §",
        "- value: §\n  name: DB_PASSWORD",
        "kind: Secret\nstringData:\n  url: '§'\n  conf: |\n    §\n---\nkind: ConfigMap\ndata:\n  url: db1",
        "args:\n  - --password\n  - §",
        "run: PGPASSWORD=§ pytest",
        'run: curl -H "X-Api-Key: §" -u me:§ https://example.com',
        "run: echo § | docker login --password-stdin",
    ],
    "package.json": [
        '{"deploy": "sshpass -p § ssh host", "test": "API_TOKEN=§ jest --auth-token §"}',
        '{"deploy": "sshpass -p \\"§\\" ssh host"}',
        '{"name": "DB_PASSWORD", "value": "§"}',
        '{"deploy": "npx vercel --prod -t §", "test": "jest && codecov -t §"}',
        '{"Db": "Server=db;Pwd=§"}',
    ],
    "schema.sql": ["password VARCHAR(60) NOT NULL DEFAULT '§',"],
    "schema.prisma": ['password String @default("§")'],
    "a.toml": ['password = "§"'],
    "a.ini": ["[db]\npassword = §"],
    "redis.conf": ["requirepass §"],
    "app.properties.example": ["spring.datasource.password=§", "sonar.login=§"],
    "a.xml": [
        "<password>§</password>",
        "<key>APIKey</key>\n<string>§</string>",
        '<add key="ApiKey" value="§"/>',
        '<property name="password"><value>§</value></property>',
        '<user name="me" password="§"/>',
    ],
    "Dockerfile.dev": ["ENV DB_PASSWORD §", "ARG NPM_TOKEN=§"],
    "Makefile": [
        "DB_PASSWORD ?= §",
        "test:\n\tPGPASSWORD=§ pytest --auth-token §",
        "ship:\n\tsshpass -p '§' scp a b",
        "db:\n\tmysql -u root -p§ shop",
    ],
    "a.sh": ["export API_KEY='§'", ': "${DB_PASSWORD:=§}"', "redis-cli -a § ping", "mvn -Ddb.password=§"],
    "a.sql": ["CREATE USER me WITH PASSWORD '§';", "CREATE USER me IDENTIFIED BY '§';"],
    "README.md": ["Run `PGPASSWORD=§ psql`.", "```yaml\npassword: §\n```", 'It\'s `Client(api_key="§")`.'],
    "": ["Failed: tool --password=§", "Authorization: Bearer §"],
}

HARMLESS = {
    "a.py": [
        "TOKEN_EXPIRE_HOURS = 48",
        'os.getenv("TOKEN_EXPIRE_HOURS", "48")',
        'password = request.form["password"]',
        "password = other1\nconnect(password=other1, PASSWORD=other1)",
        'def log_in(password: str, user="admin1"): ...',
        'def log_in(password: "str"): ...',
        'token = "("\ntoken = "identifier"\nEOS_TOKEN = "<eos>"',
        'labels = {"password": "Enter your password", "secret": "Contraseña"}',
        'PASSWORD_FIELD = "pw1"\nTOKEN_HEADER = "X-Token2"\nPASSWORD = "password"',
        'API_KEY = "X-Api-Key"\napi_key = "OPENAI_API_KEY"\nENV_PASSWORD = "PGPASS"',
        'fields = ["password", "email1"]\nonly("password", "email1")',
        'url = "password=" + password + "&user=" + user',
        'print("Password: " + word + "!")',
        'password = f"{prefix}-{make(1)}"\nquery = "password=%s"',
        'private_key = "/etc/ssl/a.pem"\nCACHE_KEY = "users:v2"\nsort(key="sha256")',
        'click.option("--password", "secret1", help="Your password")',
        '"""Call connect(password=word1). The --password option is optional."""',
        'if password:\n    "doc1"',
        'password = password.encode("latin1")',
        'styles = {Token: "#d8dee9"}\nPASSWORD_HASHERS = ["shop.hashers.PBKDF2SHA1Hasher"]',
        'connect(f"Server={host};PWD={word1x};")\nconnect("UID={0};PWD={1};")',
        'connect("UID=sa;PWD={password};")\nconnect(f"UID=sa;PWD={{{word}}};")',
        'connect("UID=sa;Password=\'" + word + "\';")\nconnect("UID=sa;Password=\'%s\';")',
        'user, password = "admin1", read()',
        'SECRET_KEY = f"{a.b1c2(x)}{makeOne(y2z)}"',
        'password = "^(?=.*[a-z])(?=.*[A-Z0-9])(?=.*[@#%&])[a-zA-Z0-9@#%&]+$"',
        'private_key = "/Users/alice/Library/MyApp/Keys/signingKey2"',
        'password = {"type": "string1"}\nsecrets = {"name": "shop-db1"}',
        'RESET_PASSWORD = "accounts.reset"',
    ],
    "a.ts": [
        "interface User { password: string; token: Token2 }",
        'const type = hidden ? "password" : "text1";',
        "const secret = `${a}${b}`;",
        "const messages = { password: 'label.password', PW: 'Palau' };",
        "fetch(url, { credentials: 'include' });",
    ],
    "a.vue": ['<Login :password="form1" accesskey="p" />'],
    "a.go": ['Password string `json:"password"`', 'flag.String("password", "", "db1")'],
    "a.php": ["<?php ['password' => 'required|min:8', 'secret' => \"$secret\"];"],
    "a.rs": ['match kind { Kind::ApiKey => "api" }'],
    "main.tf": [
        "password = var.password1",
        'variable "password" {}\nvariable "size" {\n  default = "t3"\n}',
        'variable "a" {\n  sensitive = false\n  default = "t3"\n}',
        'output "a" {\n  sensitive = true\n  value = var.all["db1"]\n}',
        'output "a" {\n  sensitive = true\n  value = "${var.a}:${var.b}"\n}',
        'variable "password" {\n  default = file("a1")\n  description = "Word1"\n}',
    ],
    "ci.yml": [
        "token: ${{ secrets.TOKEN }}",
        "password: $PASSWORD\nsecret: !Ref Secret1\napi_key: *shared",
        "id-token: write\nsecrets: inherit\npersist-credentials: false",
        "key: ubuntu-py311-deps",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db1\n      key: password",
        "POSTGRES_PASSWORD_FILE: /run/secrets/db",
        "password:\n  type: string\n  description: The password",
        "run: docker build --secret id=npm,src=a .",
    ],
    "package.json": ['{"jsonwebtoken": "^9.0.2", "generate-password": "1.7.1", "next-auth": "latest"}'],
    "Cargo.toml": ['rpassword = "7"'],
    "Makefile": [
        "password: build1",
        "TOKEN := $(shell cat token)",
        "a:\n\tmysql -p shop; tool --token $(TOKEN)",
    ],
    "a.sh": [
        'PASSWORD="$1"',
        "TOKEN=$(LC_ALL=C cat file)",
        "docker run -p 80:80 mysql",
        'vercel -t "$TOKEN" && docker build -f Dockerfile.vercel -t shop1 .',
        ': "${PASSWORD:?is missing}"',
    ],
    "a.xml": ["<password>${env.PASSWORD}</password>"],
    "a.html": ['<pdf-viewer [password]="typed()">'],
    "yarn.lock": ['integrity sha512-a1+Pw==\n\n"@shop/cart@1.0.0":'],
    "de-CH.json": ['{"password": "Passwort"}'],
    "locales/de.json": ['{"password": "Passwort"}'],
    "README.md": [
        "Password: whatever you chose. Pass --token to log in, as in `--token TOKEN`.",
        "export API_KEY=<your key>\nexport API_KEY=your-api-key\nexport API_KEY=sk-...",
        "See http://localhost:3000/users/me@example.com and ssh://git@host:team/shop@v1.",
    ],
}


def cases(table):
    return [(path, text) for path, texts in table.items() for text in texts]


@pytest.mark.parametrize(("path", "text"), cases(SECRETS))
def test_the_secret_is_masked_and_nothing_else(path, text):
    masked = mask(text.replace("§", "hunter2x"), path)
    assert masked == text.replace("§", MASK)
    assert mask(masked, path) == masked


@pytest.mark.parametrize(("path", "text"), cases(HARMLESS))
def test_what_only_looks_like_a_secret_stays(path, text):
    assert mask(text, path) == text


@pytest.mark.parametrize(
    "secret",
    [
        "X",
        "letmein",
        "123456",
        "pa$$word",
        "my-secret-key",
        "correct horse battery",
        "insecure-a$b%s(#^2=+$x",
        "insecure-$Zq34xk7Pw%(a)#{b}",
        "^k2x$9v(q7w&3m%z8r@1c$",
        "/Zq37xk7Pw/K7MDENG/bPxRfiCYabcdefghijkl",
    ],
)
@pytest.mark.parametrize(
    ("path", "text"), [("a.py", 'SECRET_KEY = "§"'), ("a.yml", "password: §"), ("a.cs", '"Id=a;Password=§;"')]
)
def test_a_password_may_look_like_anything(path, text, secret):
    assert mask(text.replace("§", secret), path) == text.replace("§", MASK)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'SLACK_TOKEN = "§"'),
        ("a.py", 'os.getenv("MAPS_KEY", "§")'),
        ("a.py", 'get("https://example.com/?token=§")'),
        ("a.yml", "token: §"),
        ("a.sh", "tool --token §"),
    ],
)
def test_a_plain_word_is_a_secret_where_the_token_is_a_setting(path, text):
    assert mask(text.replace("§", "swordfish"), path) == text.replace("§", MASK)


@pytest.mark.parametrize("password", ["ab/cd", "a#b?c", "p@ss/w:rd", "12/ab", "a%2Fb", "$3cr3t!", "/ab+c="])
def test_a_password_in_an_address_may_hold_odd_characters(password):
    assert mask_formats(f"amqp://u:{password}@db/shop") == f"amqp://u:{MASK}@db/shop"


@pytest.mark.parametrize(
    "address",
    [
        "https://discord.com/api/webhooks/§",
        "https://chat.example.com/hooks/§",
        "https://outlook.office.com/webhook/§",
    ],
)
def test_a_webhook_is_known_by_its_address(address):
    assert mask_formats(address.replace("§", "123456/a1b2c3d4e5f6g7h8")) == address.replace("§", MASK)


@pytest.mark.parametrize("password", ["letmein", "Open the door", "a;b=c 1"])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'connect("Server=db;PWD={§};")'),
        ("a.py", "connect(\"Server=db;Password='§';\")"),
        ("a.py", "connect(\"host=db password='§' user=me\")"),
        ("a.json", '{"Db": "Password=\\"§\\";Server=db"}'),
        ("a.xml", '<add connectionString="Server=db;Password=&quot;§&quot;"/>'),
    ],
)
def test_all_between_the_delimiters_of_a_connection_string_is_the_password(path, text, password):
    assert mask(text.replace("§", password), path) == text.replace("§", MASK)


@pytest.mark.parametrize(
    ("path", "text"), [("a.py", 'SECRET = f"§{salt()}"'), ("a.rb", 'SECRET = "§#{salt}"')]
)
def test_the_code_inside_a_random_key_stays(path, text):
    assert mask(text.replace("§", "k2x9v!q7w&3m"), path) == text.replace("§", MASK)


def test_a_notebook_loses_its_outputs_and_the_secrets_in_its_code():
    def notebook(secret, printed):
        outputs = [
            {"output_type": "stream", "name": "stdout", "text": [printed]},
            {"output_type": "execute_result", "data": {"text/plain": printed}, "execution_count": 1},
        ]
        source = [f'é = connect(password="{secret}")\n', f"%env API_TOKEN={secret}\n", "f(password=word1)"]
        cells = [{"cell_type": "code", "outputs": outputs, "source": source}]
        return json.dumps({"cells": cells, "metadata": {"kernelspec": {"name": "python3"}}}, indent=1)

    assert mask(notebook("hunter2", 'any "text"]\n'), "a.ipynb") == notebook(MASK, MASK)


FRAGMENTS = [text for _, text in cases(SECRETS)] + ["password", *"\"'`\\\n=:{}[] İ"]


@given(st.lists(st.sampled_from(FRAGMENTS)), st.sampled_from([*SECRETS, "a.ipynb"]))
def test_every_line_keeps_its_number(fragments, path):
    text = "".join(fragments).replace("§", "hunter2x")
    assert mask(text, path).count("\n") == text.count("\n")


SHOP = {
    "README.md": "# Shop\n\nA shop. Test it with `PGPASSWORD=canary1 pytest`.\n",
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.app:main"\n',
    "shop/app.py": '''"""The shop."""
import argparse
import os

SECRET_KEY = "canary2"
TOKEN_EXPIRE_HOURS = os.getenv("TOKEN_EXPIRE_HOURS", 48)
DATABASE = os.getenv("DATABASE", "Server=db;Password=canary3;")
BROKER = os.getenv("BROKER", "amqp://u:ab/canary4@db")
DB_PW = os.getenv("DB_PW", "canary5")
ALERTS = os.getenv("ALERT_WEBHOOK", "https://chat.example.com/canary6")


def main(password="canary7"):
    """Run the shop."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--auth-token", default="canary8")
''',
    "Makefile": "test:\n\tPGPASSWORD=canary9 pytest\ndeploy:\n\tsshpass -p canary10 scp a b\n",
    "package.json": '{"name": "shop", "scripts": {"test": "jest --auth-token canary11"}}',
    ".github/workflows/ci.yml": (
        "on: push\nenv:\n  API_TOKEN: canary12\n"
        "jobs:\n  a:\n    steps:\n      - run: DB_PASS=canary13 pytest\n"
    ),
    "main.tf": 'resource "db" "shop" {\n  password = "canary14"\n}\n',
    "look.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "code", "source": ["def look(): pass"], "outputs": [{"text": ["canary15"]}]}
            ]
        },
        indent=1,
    ),
}


@pytest.mark.parametrize("publish_source", [True, False])
def test_no_secret_reaches_the_site_the_state_or_the_model(
    make_repo, build_site, model_server, publish_source
):
    root = make_repo(SHOP)
    site = build_site(root, {"publish_source": publish_source, "llm": model_server.options}, strict=False)
    written = [file for folder in (site.folder, root / ".repoplan") for file in folder.rglob("*")]
    assert not [file for file in written if file.is_file() and b"canary" in file.read_bytes()]
    assert model_server.requests and "canary" not in str(model_server.requests) + site.log
    settings = site.wiki()["configuration"].get_text()
    assert "48" in settings and (f"Server=db;Password={MASK};" in settings) is publish_source


def test_impact_notices_a_changed_secret_and_shows_neither(make_repo):
    root = make_repo({"shop.py": 'PASSWORD = "canary1"\n', "db.yml": "password: canary2\n"})
    (root / "shop.py").write_text('PASSWORD = "canary3"\n')
    command = [sys.executable, "-m", "mkdocs_repoplan", "impact", "--diff", "HEAD"]
    report = subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout
    assert "shop.py" in report and "db.yml" not in report and "canary" not in report


def test_a_model_may_make_up_a_password_but_never_passes_on_a_token():
    code = 'log_in(password="made-up1", note="§")'
    assert conceal(code.replace("§", "ghp_" + "a" * 36), key=None) == code.replace("§", MASK)


@pytest.mark.parametrize("start", ["ghp_", "SG.", ".office.com/webhook", "twine upload", "://"])
@pytest.mark.parametrize("before", ["", "x", "é", "\\n", "a.b-"])
def test_a_pattern_is_tried_wherever_its_opening_stands(start, before):
    text = f"one {before}{start}tail two"
    found = RarePattern(start, "tail").finditer(text, vocabulary_of(text))
    assert [match[0] for match in found] == [f"{start}tail"]
