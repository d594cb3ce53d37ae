"""A made-up secret in each shape that laptime knows, and a search for it."""

import base64
import gzip
import re

import duckdb

SECRET = "Q7XK2M9PLW4ZRT8B" + "v5n3c6jdh1fyg0se"
SHAPES = [
    shape.replace("SECRET", SECRET)
    for shape in (
        *(
            "postgres://app:SECRET@db/shop",
            "redis://:SECRET@db",
            "https://SECRET@example.org/a.git",
        ),
        *("https://SECRET:x-oauth-basic@example.org", "root:SECRET@tcp(db)/shop"),
        *("https://example.org/a?private_token=SECRET&b=1", "https://example.org/a?b=1&sig=SECRET"),
        "https://hooks.slack.com/services/T0/B0/SECRET",
        *(f"{start}SECRET" for start in ("ghp_", "github_pat_", "glpat-", "xoxb-", "sk-", "hf_")),
        *("AIzaSECRET", "npm_SECRET", "sk_live_SECRET", "eyJhbGciOiJ9.eyJzdWIiOiJ9.SECRET"),
        f"AKIA{SECRET[:16]}",
        *("pwd=SECRET", "bad token: word-SECRET", "<password>SECRET</password>", "auth=SECRET"),
        *("curl -u me:SECRET", "the password is SECRET"),
        *("Bearer SECRET", "Authorization: Basic SECRET", "Cookie: session=SECRET"),
        *("password=SECRET", "DB_PASSWORD: SECRET", "Server=db;Pwd=SECRET;", "--api-key SECRET"),
        *("{'client_secret': 'a SECRET'}", '{"apiKey":"SECRET"}', r"{\"token\": \"SECRET\"}"),
        *("AWS_SECRET_ACCESS_KEY=SECRET", "wrong password 'SECRET'", "token=SECRET and SECRET"),
        "-----BEGIN RSA PRIVATE KEY-----\nSECRET\n-----END RSA PRIVATE KEY-----",
    )
]


def files_that_hold(home, *secrets):
    """All in a home but the originals, which are what arrived and what the user wrote."""

    def is_original(path):
        return (
            path == home.settings_file
            or path.parent == home.archive / "loads"
            or (home.rejected in path.parents and path.name not in ("reason.txt", "refusal.json"))
        )

    return [
        str(path.relative_to(home.root))
        for path in home.root.rglob("*")
        if path.is_file() and not is_original(path)
        if any(secret.encode() in content for content in _contents(path) for secret in secrets)
    ]


def _contents(path):
    """Its bytes, and whatever it holds in compressed form."""
    yield (content := path.read_bytes())
    for packed in re.findall(rb"H4sI[\w+/]+=*", content):
        yield gzip.decompress(base64.b64decode(packed))
    if path.suffix == ".parquet":
        yield repr(duckdb.read_parquet([str(path).replace("[", "[[]")]).fetchall()).encode()
    elif path.suffix == ".duckdb":
        with duckdb.connect(path, read_only=True) as database:
            tables = database.execute("select schema_name, table_name from duckdb_tables()")
            for schema, name in tables.fetchall():
                yield repr(database.execute(f"from {schema}.{name}").fetchall()).encode()
