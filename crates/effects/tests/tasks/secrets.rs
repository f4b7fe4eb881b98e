use crate::check;
use crate::support::Scratch;

#[test]
fn a_secret_that_a_runner_pastes_into_a_command_is_reported() {
    let scratch = Scratch::new()
        .variable("API_TOKEN", "0123456789abcdef")
        .file(".env", "DB_PASSWORD=fedcba9876543210\nPORT=3000\n")
        .file("Makefile", "include .env\na:\n\techo $(API_TOKEN)\nb:\n\techo $(DB_PASSWORD)\nc:\n\techo $(PORT)\n")
        .file(
            "justfile",
            "set dotenv-load\na:\n  echo {{env('API_TOKEN')}}\nb:\n  echo $DB_PASSWORD\nc:\n  echo $PORT\n",
        );
    for runner in ["make", "just"] {
        check(
            &scratch,
            &[
                (&format!("{runner} a"), "secret <the variable `API_TOKEN`>"),
                (&format!("{runner} b"), "secret <the variable `DB_PASSWORD`>"),
                (&format!("{runner} c"), ""),
            ],
        );
    }
}

#[test]
fn a_file_that_just_reads_is_reported() {
    check(&Scratch::new().file("justfile", "a:\n  echo {{read('.env')}}\n"), &[("just a", "read .env")]);
}
