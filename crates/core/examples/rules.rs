//! Matches a permission rule and masks a secret.

use automode_core::{Rule, RuleError, secrets};

fn main() -> Result<(), RuleError> {
    let rule: Rule = "Bash(git push:*)".parse()?;
    for command in ["git push origin topic", "git pull"] {
        println!("{rule} matches `{command}`: {}", rule.matches_command("Bash", command));
    }
    println!("{}", secrets::mask("psql postgres://app:s3cret-pass@db.example.com/app"));
    Ok(())
}
