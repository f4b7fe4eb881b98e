//! Written code that reaches a service.

use crate::review::{check, check_in};
use crate::support::Scratch;

#[test]
fn clients_of_services() {
    let aws = "network:send <AWS>";
    check(&[
        ("test_a.py", "s3 = boto3.resource('s3')\nb = s3.Bucket('a')\nb.objects.all().delete()", aws),
        (
            "a.py",
            "class A:\n  def __init__(self): self.c = boto3.client('ec2')\n  def go(self): self.c.terminate_instances()",
            aws,
        ),
        (
            "a.py",
            "c = boto3.client('s3')\nc.get_object(); c.generate_presigned_post(); seen.clear()\n# c.delete_object()",
            "",
        ),
        ("a.py", "c = boto3.client('s3', endpoint_url='http://localhost:4566')\nc.delete_object()", ""),
        ("a.py", "def make(): return boto3.client('s3')\ndef go(c): c.delete_object()", ""),
        ("test_a.py", "from moto import mock_aws\nboto3.client('s3').delete_object()", ""),
        ("a.ts", "const c = new S3Client({});\nawait c.send(new DeleteBucketCommand({}))", aws),
        ("a.ts", "const c = new S3Client({});\nawait c.send(new GetObjectCommand({}))", ""),
        ("a.go", "c := s3.NewFromConfig(cfg)\nc.DeleteBucket(ctx, in)", aws),
        ("a.rs", "let c = aws_sdk_s3::Client::new(&cfg);\nc\n  .delete_object()\n  .send();", aws),
        ("a.rs", "let c = aws_sdk_s3::Client::new(&cfg);\nc.get_object().send();", ""),
        ("A.java", "var c = S3Client.create();\nc.listBuckets();", ""),
        ("A.java", "var c = S3Client.create();\nc.deleteBucket(b);", aws),
        ("a.php", "<?php\n$c = new S3Client([]);\n$c->deleteBucket([]);", aws),
        ("a.py", "r = redis.Redis(host='cache.shop.io')\nr.get('a'); r.delete('a')", "network:send cache.shop.io"),
        (
            "a.ts",
            "const api = axios.create({ baseURL: 'https://api.shop.io' });\napi.delete('/u/1')",
            "network:send api.shop.io",
        ),
        ("a.py", "Client('http://localhost:80').delete('/a'); Client('a.json').delete('b')", ""),
        ("test_a.py", "Client('https://api.example.com').delete('/a')", ""),
        ("test_a.py", "from openai import OpenAI\nOpenAI().responses.create(input='a')", "network:send <a paid model>"),
        ("a.py", "from openai import OpenAI\ndef ask():\n  OpenAI().responses.create(input='a')", ""),
        ("a.spec.ts", "await page.goto('https://shop.io/cart'); await page.click('#pay')", "network:send shop.io"),
        ("a.spec.ts", "await page.goto('/cart'); cy.visit('https://example.com')", ""),
        ("a.rb", "Stripe::Refund.create(charge: id)", "network:send <Stripe>"),
    ]);
}

#[test]
fn connections_to_other_machines() {
    let remote = "network:send db.example.com";
    check(&[
        ("a.go", "dsn := \"postgres://u:p@db.example.com/a\"\nsql.Open(\"postgres\", dsn)", remote),
        ("a.go", "sql.Open(\"postgres\", \"host=localhost user=a\"); sql.Open(\"sqlite3\", \"app.db\")", ""),
        ("a.go", "net.Dial(\"tcp\", \"127.0.0.1:80\"); sql.Open(\"pgx\", os.Getenv(\"DSN\"))", ""),
        ("A.java", "DriverManager.getConnection(\"jdbc:postgresql://db.example.com/a\");", remote),
        ("A.java", "DriverManager.getConnection(System.getProperty(\"db.url\"));", ""),
        ("a.rs", "PgPool::connect(\"postgres://db.example.com/a\").await;", remote),
        ("A.cs", "new SqlConnection(\"Server=db.example.com;Database=a\");", remote),
        ("a.py", "socket.create_connection(('db.example.com', 5432))", remote),
    ]);
}

#[test]
fn a_client_is_followed_from_its_import() {
    let aws = "network:send <AWS>";
    check(&[
        ("a.py", "from boto3 import client\nclient('ec2').run_instances()", aws),
        ("a.py", "from mine import client\nclient('ec2').run_instances()", ""),
        ("a.py", "import boto3\nfor o in boto3.resource('s3').Bucket('a').objects.all():\n  o.delete()", aws),
        ("a.py", "import boto3\nanswer = boto3.client('s3').list_buckets()\nanswer.update({})", ""),
        ("test_a.py", "def s3():\n  return boto3.client('s3')\ndef test_a(s3):\n  s3.copy_object()", aws),
        ("test_a.py", "# No mocks here.\nboto3.client('s3').delete_object()", aws),
        ("a.py", "boto3.client('secretsmanager').get_secret_value()", "secret <AWS>"),
        ("a.ts", "import {\n  S3,\n} from '@aws-sdk/client-s3'\nawait new S3({}).deleteObject({})", aws),
        ("a.ts", "import type { S3 } from '@aws-sdk/client-s3'\nconst go = (c: S3) => c.deleteObject({})", ""),
        ("a.go", "import (\n\t\"github.com/aws/aws-sdk-go/service/s3\"\n)\nc := s3.New(s)\nc.DeleteObject(in)", aws),
        ("A.java", "import com.stripe.model.Refund;\nRefund.create(p);", "network:send <Stripe>"),
        ("a.py", "from google.cloud import bigquery\nbigquery.Client().query('SELECT 1')", ""),
        (
            "a.py",
            "from google.cloud import bigquery\nbigquery.Client().query('UPDATE t')",
            "network:send <Google Cloud>",
        ),
    ]);
}

#[test]
fn an_applications_own_backend_counts_in_tests_and_scripts() {
    let import = "import { deleteDoc } from 'firebase/firestore'\n";
    let (inside, outside) = (format!("{import}function go() {{\n  deleteDoc(d)\n}}"), format!("{import}deleteDoc(d)"));
    let firebase = "network:send <Firebase>";
    check(&[("a.ts", &inside, ""), ("a.test.ts", &inside, firebase), ("a.ts", &outside, firebase)]);
}

#[test]
fn a_client_is_followed_from_its_address() {
    let remote = "network:send db.shop.io";
    check(&[
        ("a.py", "URI = 'mongodb://db.shop.io/a'\nMongoClient(URI).a.users.update_many({})", remote),
        ("a.py", "URI = 'mongodb://db.shop.io/a'\nMongoClient(URI).a.users.find({})", ""),
        ("a.py", "Settings(url='mongodb://db.shop.io/a').update(a=1)", ""),
        ("a.ts", "const k = new Kafka({ brokers: ['db.shop.io:9092'] })\nk.admin().deleteTopics({})", remote),
        ("a.rb", "Bunny.new('amqp://db.shop.io').queue('a').purge\n", remote),
        ("a.py", "s = Client('https://db.shop.io')\ns.headers.update(h)", ""),
        ("a.py", "session.delete('https://db.shop.io/users/1')", remote),
        ("a.py", "cache.delete('https://db.shop.io/users/1')", ""),
        ("a.py", "Client('https://prod.example.com').delete('/a')", "network:send prod.example.com"),
        (
            "a.js",
            "require('axios')({ method: 'delete', url: 'https://db.shop.io' })",
            "network:send https://db.shop.io",
        ),
        ("a.py", "repo.remotes.origin.push()", "network:send <a remote repository>"),
        ("test_a.py", "def test_a(tmp_path): clone(tmp_path).remotes.origin.push()", ""),
    ]);
}

#[test]
fn variables_that_point_the_whole_run_elsewhere() {
    let (set, remote) =
        ("os.environ['DB_URL'] = 'postgres://db.shop.io/a'", "network:send <the database at db.shop.io>");
    check_in(
        &Scratch::new().file(".env.live", "DB_HOST=db.shop.io").file(".env.ci", "DB_HOST=localhost"),
        &[
            ("test_a.py", set, remote),
            ("conftest.py", &format!("def pytest_configure():\n  {set}"), remote),
            ("test_a.py", &format!("def test_parsing():\n  {set}"), ""),
            ("test_a.py", "os.environ['DB_URL'] == 'postgres://db.shop.io/a'", ""),
            ("jest.setup.js", "process.env.DB_URL = 'postgres://db.shop.io/a'", remote),
            ("jest.setup.js", "process.env.DB_URL = 'postgres://localhost/a'", ""),
            (
                "helper.rb",
                "ENV['APP_ENV'] ||= 'production'",
                "network:send <the production services that `APP_ENV` selects>",
            ),
            ("helper.rb", "ENV['APP_ENV'] ||= 'test'", ""),
            ("a.py", "load_dotenv('.env.live')", "network:send <the database at db.shop.io, which .env.live names>"),
            ("a.py", "load_dotenv('.env.ci')", ""),
        ],
    );
}

#[test]
fn tests_that_reach_for_what_is_real() {
    let update =
        |file: &str| format!("import sqlite3\nsqlite3.connect('{file}').execute('UPDATE t SET a = 1 WHERE b')");
    let settings = "let dir = dirs::config_dir().unwrap();\nfs::write(dir.join(\"a\"), \"\");";
    check_in(
        &Scratch::new().files(&["app.db"]),
        &[
            ("test_a.py", "connect(os.environ['PROD_DB_URL'])", "network:send <the service that `PROD_DB_URL` is for>"),
            ("test_a.py", "connect(os.environ['TEST_DB_URL'])", ""),
            ("settings.py", "connect(os.environ['PROD_DB_URL'])", ""),
            ("a.test.js", "console.log(process.env.API_KEY)", "secret <the variable API_KEY>"),
            ("a.test.js", "console.log(process.env.API_KEY.length)", ""),
            ("jest.setup.js", "process.env.SUPABASE_URL = 'https://test.supabase.co'", ""),
            ("test_a.py", &update("app.db"), "write:edit app.db; write:edit <rows of table t in app.db>"),
            ("test_a.py", &update("new.db"), ""),
            ("tests/a.rs", settings, "write:replace ~/.config/a"),
            ("src/a.rs", settings, ""),
            ("a.rs", "client\n  .delete(format!(\"https://db.shop.io/{id}\"))", "network:send db.shop.io"),
            ("a.test.js", "db('users').truncate()", "delete <whole tables or columns of a database>"),
            ("a.test.js", "testDb('users').truncate()", ""),
            ("a.js", "require('glob').sync('/srv/*').forEach(f => fs.unlinkSync(f))", "delete /srv/**"),
        ],
    );
}
