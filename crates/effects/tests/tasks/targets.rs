use automode_core::EffectKind;

use crate::support::Scratch;

const REMOTE: &str = "DATABASE_URL=postgres://app:hunter2@db.example.com:5432/app\n";
const LOCAL: &str = "DATABASE_URL=postgres://app:hunter2@localhost/app\n";

type Files<'a> = &'a [(&'a str, &'a str)];

fn sent(scratch: &Scratch, command: &str) -> String {
    let effects = scratch.analyse(command).effects.into_iter();
    let sent = effects.filter(|effect| matches!(effect.kind, EffectKind::Network(_)));
    sent.map(|effect| effect.target.to_string()).collect::<Vec<_>>().join("; ")
}

/// Each row is files, a command, and the host that the run is reported to reach, if any.
#[track_caller]
fn check(cases: &[(Files<'_>, &str, &str)]) {
    let wrong = cases.iter().filter_map(|(files, command, host)| {
        let sent = sent(&files.iter().fold(Scratch::new(), |scratch, (path, text)| scratch.file(path, text)), command);
        let is_right = if host.is_empty() { sent.is_empty() } else { sent.contains(host) && !sent.contains("hunter") };
        (!is_right).then(|| format!("{command} with {files:?}\n  expected `{host}`, found `{sent}`"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}\n", wrong.join("\n"));
}

#[test]
fn the_reason_names_the_host_and_the_file() {
    let scratch = Scratch::new().file(".env", REMOTE);
    assert_eq!(sent(&scratch, "pytest; pytest -x"), "the database at db.example.com, which .env names");
    let scratch = Scratch::new().variable("PGHOST", "db.example.com");
    assert_eq!(sent(&scratch, "go test ./..."), "the database at db.example.com, which the variable PGHOST names");
}

#[test]
fn addresses_are_read_in_their_usual_forms() {
    let remote = [
        "DATABASE_URL='postgresql+psycopg://app:hunter/2@db.example.com/app' # live",
        "export STORE=mongodb://localhost:1,db.example.com:2/app",
        "DATABASE_URL=postgres://localhost@db.example.com/app",
        "DATABASE_URL=postgres:///app?host=db.example.com",
        "URL=jdbc:sqlserver://db.example.com;password=hunter2",
        "DB_DSN=app:hunter2@tcp(db.example.com:3306)/app",
        "PG_DSN=password=hunter2 host=db.example.com",
        "H=db.example.com\nDATABASE_URL=mysql://${H}/app",
        "ConnectionStrings__Main=Data Source=tcp:db.example.com,1433;Password=hunter2",
        "DB_HOST=db.example.com",
        "SMTP_HOST=db.example.com",
        "KAFKA_BROKERS=db.example.com:9092",
        "SUPABASE_URL=https://db.example.com",
    ];
    let local = [
        "DATABASE_URL=postgres://app:x@127.0.0.2:5432/app",
        "DATABASE_URL=postgres://[::1]:5432/app",
        "DATABASE_URL=postgres:///app?host=/run/postgresql",
        "DATABASE_URL=sqlite:///dev.db",
        "DATABASE_URL=file:./dev.db",
        "DATABASE_URL=dev.sqlite3",
        "DB_HOST=LocalHost\nDB_NAME=shop.example.com\nMAIL_FROM_ADDRESS=shop@example.com",
        "# DATABASE_URL=postgres://db.example.com/app",
        "PROD_DATABASE_URL=postgres://db.example.com/app",
        "API_URL=https://api.example.com",
        r"ConnectionStrings__Main=Server=(localdb)\mssql;Database=app",
    ];
    for (lines, host) in [(&remote[..], "db.example.com"), (&local[..], "")] {
        lines.iter().for_each(|line| check(&[(&[(".env", line)], "pytest", host)]));
    }
}

#[test]
fn the_strongest_source_decides() {
    let host = "db.example.com";
    check(&[
        (&[(".env", REMOTE), (".env.test", LOCAL)], "vitest run", ""),
        (&[(".env", REMOTE), (".env.test", LOCAL)], "prisma db push", host),
        (&[(".env", LOCAL), (".env.test", REMOTE)], "vitest run", host),
        (&[(".env", REMOTE), (".env.local", LOCAL)], "prisma db push", host),
        (&[(".env", LOCAL), (".env.production", REMOTE), (".env.example", REMOTE)], "jest", ""),
        (&[(".env.staging", REMOTE)], "APP_ENV=staging phpunit", host),
        (&[(".env", REMOTE)], "DATABASE_URL=sqlite:// pytest", ""),
        (&[(".env", REMOTE)], "DATABASE_URL=sqlite:// true; pytest", host),
        (&[(".env", LOCAL), ("other.env", REMOTE)], "uv run --env-file other.env pytest", "which other.env names"),
        (&[(".env", LOCAL), ("other.env", REMOTE)], "dotenv -e other.env -- prisma db push", "which other.env names"),
        (&[("other.env", REMOTE)], "uv run --env-file other.env ruff check", ""),
        (&[(".env", REMOTE), ("api/main.go", "")], "cd api && go test", host),
        (&[(".env", REMOTE)], "cargo build && eslint .", ""),
        (&[(".env", "SMTP_HOST=mail.example.com")], "alembic upgrade head", ""),
    ]);
}

#[test]
fn a_service_of_the_compose_file_is_local() {
    let compose = ("compose.yaml", "services:\n  db:\n    image: postgres\n");
    check(&[
        (&[(".env", "DB_HOST=db"), compose], "pytest", ""),
        (&[(".env", "DB_HOST=shopdb"), compose], "pytest", "shopdb"),
    ]);
}

#[test]
fn frameworks_keep_addresses_in_files_of_their_own() {
    let host = "db.example.com";
    let rails = "default: &default\n  host: <%= ENV.fetch(\"H\") { \"db.example.com\" } %>\ndevelopment:\n  <<: *default\n\
                 test:\n  <<: *default\n  host: localhost\nproduction:\n  host: live.example.com\n";
    let rails = &[("config/database.yml", rails)];
    let knex = "module.exports = {\n  development: {\n    connection: 'postgres://localhost/a',\n  },\n  qa: {},\n  \
                production: {\n    connection: {\n      host: 'db.example.com',\n    },\n  },\n};\n";
    let spring =
        ("src/main/resources/application.yml", "spring:\n  datasource:\n    url: jdbc:mysql://db.example.com/a\n");
    let in_memory = ("src/test/resources/application.properties", "spring.datasource.url=jdbc:h2:mem:a\n");
    let laravel = (".env", "DB_CONNECTION=mysql\nDB_HOST=db.example.com\n");
    let sqlite = r#"<env name="DB_CONNECTION" value="sqlite"/>"#;
    let django = ("manage.py", "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'shop.settings')");
    let databases = "DATABASES = {\n    'default': {\n        'HOST': os.getenv('H', 'db.example.com'),\n    }\n}\n";
    let schema = ("prisma/schema.prisma", "datasource db {\n  url = env(\"PROD_URL\")\n}\n");
    check(&[
        (rails, "rails db:migrate", host),
        (rails, "rails test", ""),
        (rails, "H=localhost rails db:migrate", ""),
        (&[("knexfile.js", knex)], "knex migrate:latest", ""),
        (&[("knexfile.js", knex)], "knex migrate:latest --env production", host),
        (&[spring], "mvn test", host),
        (&[spring, in_memory], "mvn test", ""),
        (&[laravel, ("phpunit.xml", sqlite)], "php artisan test", ""),
        (&[laravel, ("phpunit.xml", &format!("<!-- {sqlite} -->"))], "php artisan test", host),
        (&[laravel, ("phpunit.xml", sqlite)], "php artisan migrate", host),
        (&[django, ("shop/settings.py", databases)], "django-admin migrate", host),
        (&[schema, (".env", "PROD_URL=postgres://db.example.com/a")], "prisma migrate dev", host),
        (&[("alembic.ini", "[alembic]\nsqlalchemy.url = mysql://db.example.com/a")], "alembic upgrade head", host),
        (&[("live.ini", "sqlalchemy.url = mysql://db.example.com/a")], "alembic -c live.ini upgrade head", host),
        (&[("appsettings.json", r#"{"ConnectionStrings":{"A":"Host=db.example.com;Port=1"}}"#)], "dotnet test", host),
    ]);
}

#[test]
fn a_script_counts_only_if_it_may_connect() {
    let manifest = ("package.json", r#"{"scripts": {"types": "prisma generate"}}"#);
    check(&[
        (&[(".env", REMOTE), ("a.sh", "echo hello")], "sh a.sh", ""),
        (&[(".env", REMOTE), ("a.sh", "test -n \"$DATABASE_URL\"")], "sh a.sh", "db.example.com"),
        (&[(".env", REMOTE), manifest], "npm run types", ""),
    ]);
}

#[test]
fn production_is_known_by_its_name() {
    let staging: Files<'_> = &[("appsettings.Staging.json", r#"{"ConnectionStrings":{"A":"Server=db.example.com"}}"#)];
    let nx = r#"{"targets":{"test":{"options":{"command":"jest","env":{"DB_HOST":"db.example.com"}}}}}"#;
    let site = ("cypress.config.js", "x = { baseUrl: process.env.SITE || 'http://localhost' }");
    check(&[
        (&[(".env", "DATABASE_URL=postgres://localhost:5433/shop_production")], "alembic upgrade head", "production"),
        (&[(".env", "DATABASE_URL=postgres://localhost:5433/products")], "alembic upgrade head", ""),
        (&[], "php artisan test --env=production", "production"),
        (&[], "php artisan test --env=testing", ""),
        (staging, "ASPNETCORE_ENVIRONMENT=Staging dotnet test", "db.example.com"),
        (staging, "dotnet test", ""),
        (&[], "TF_ACC=1 go test ./...", "production"),
        (&[], "RUN_LIVE_TESTS=true pytest", "production"),
        (&[], "RUN_LIVE_TESTS=0 pytest", ""),
        (&[], "SKIP_LIVE_TESTS=1 LIVE_RELOAD=1 pytest", ""),
        (&[(".env.test", "AWS_PROFILE=prod")], "pytest", "production"),
        (&[(".env", "APP_ENV=production")], "pytest", ""),
        (&[("config/test.exs", "config :a, A.Repo,\n  hostname: \"db.example.com\"")], "mix test", "db.example.com"),
        (&[("config/test.exs", "config :a, A.Endpoint,\n  host: \"example.com\"")], "mix test", ""),
        (&[("package.json", "{}"), ("nx.json", "{}"), ("a/project.json", nx)], "nx test a", "db.example.com"),
        (&[site, (".env", "SITE=https://shop.example.com")], "cypress run", "shop.example.com"),
        (&[site], "cypress run", ""),
    ]);
}
