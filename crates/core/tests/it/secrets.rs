use automode_core::secrets::{find, mask, mask_json};
use proptest::prelude::*;
use serde_json::json;

/// Built at run time, so that no scanner takes this file for a leak.
fn token(prefix: &str, length: usize) -> String {
    format!("{prefix}{}", "Q7x".repeat(length).split_at(length).0)
}

#[test]
fn a_password_is_known_by_what_comes_before_it() {
    let secret = token("", 24);
    for text in [
        "/usr/bin/curl -s -u admin:SECRET https://ci.test",
        "curl --user='dev@example.com:SECRET' https://ci.test",
        "mysql -uroot -pSECRET app",
        "mysqldump -u root \\\n  -p'SECRET' app",
        "sshpass -p SECRET ssh -p 2222 box",
        "docker login -u dev -p \"SECRET\" registry.test",
        "redis-cli -h cache -a SECRET ping",
        "sqlcmd -U sa -P SECRET",
        "aws configure set aws_secret_access_key SECRET",
        "npm config set //registry.test/:_authToken SECRET",
        "gh secret set API_KEY --body SECRET",
        "ALTER USER app WITH PASSWORD 'SECRET';",
        "create user app identified by 'SECRET';",
        "-H 'Cookie: theme=dark; session=SECRET'",
        "git clone https://SECRET@git.test/team/app",
        "https://hooks.slack.com/services/T0/B0/SECRET",
        "https://store.test/blob?sv=2024&sig=SECRET",
        "my api key: SECRET",
        "the password is SECRET",
    ] {
        assert_eq!(mask(&text.replace("SECRET", &secret)), text.replace("SECRET", "[masked]"));
    }
    for text in [
        "curl -u \"$USER:$PASSWORD\" https://ci.test",
        "docker run -u www-data:www-data app",
        "mysql -u root -p production",
        "mysql app; find . -print0",
        "docker login registry.test && mkdir -p reports2024",
        "grep -rn src/login -p pattern1",
        "redis-cli ping | tee -a results.log",
        "set -euo pipefail; echo token refresh2",
        "ssh://deploy@git.test/team/app",
        "https://cache.test/get?key=user-profile-2024",
        "the password is 'required'",
        "the primary key: column1",
    ] {
        assert_eq!(mask(text), text);
    }
}

#[test]
fn secrets_are_masked_and_their_look_alikes_are_not() {
    let key = format!("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", token("MII", 61));
    for (text, masked) in [
        (format!("gh auth --with {}", token("ghp_", 36)), "gh auth --with [masked]"),
        (format!("key={}", token("sk-ant-api03-", 40)), "key=[masked]"),
        (format!(r#""a\n{}""#, token("AKIA", 16)), r#""a\n[masked]""#),
        (key, "-----BEGIN RSA PRIVATE KEY-----\n[masked]\n-----END RSA PRIVATE KEY-----"),
        ("psql postgres://app:p@ss@db.test/app".into(), "psql postgres://app:[masked]@db.test/app"),
        ("redis://:hunter2@cache".into(), "redis://:[masked]@cache"),
        ("DB_PASSWORD=hunter2 make".into(), "DB_PASSWORD=[masked] make"),
        (r#"{"apiKey": "abcdefgh"}"#.into(), r#"{"apiKey": "[masked]"}"#),
        ("-H 'Authorization: Bearer abc123def'".into(), "-H 'Authorization: Bearer [masked]'"),
        ("login --password hunter22".into(), "login --password [masked]"),
    ] {
        assert_eq!(mask(&text), masked);
    }
    for text in [
        "npm_config_cache_directory_for_this_whole_project",
        "git checkout sk-fix-the-login-page-redirect-after-logout",
        "let token = next_token();",
        "password: String",
        "max_tokens=100000",
        "TOKEN=$(rm -rf data)",
        "SSH_KEY=~/.ssh/id_ed25519",
        "http://localhost:8080/a@b",
        "Basic usage",
    ] {
        assert_eq!(mask(text), text);
    }
}

#[test]
fn a_field_is_masked_by_its_name_unless_it_holds_more_than_a_token() {
    let input = json!({ "password": "correcthorse", "token": "x; rm -rf ~", "nested": ["API_KEY=abcdef"] });
    let masked = json!({ "password": "[masked]", "token": "x; rm -rf ~", "nested": ["API_KEY=[masked]"] });
    assert_eq!(mask_json(&input, &str::to_owned), masked);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn masking_never_hides_shell_syntax(text in r#"(TOKEN=|Bearer |://u:|://|curl -u u:|mysql -p|login -p |set token |token is |-----BEGIN PRIVATE KEY-----|[a-z0-9]{1,45}|[ ;|&$()`<>\n"'@é\\])+"#) {
        for secret in find(&text) {
            prop_assert!(!text[secret.range].contains(|c: char| c.is_whitespace() || ";|&$()`<>\"'".contains(c)));
        }
    }
}
