//! Prints the system prompt of a team that trusts its own registry and guards one more table.

use automode_prompt::{DEFAULTS, Policy, Rules};

fn main() {
    let rules = Rules {
        environment: Some(vec![DEFAULTS.into(), "registry.example.com is our own package registry.".into()]),
        soft_deny: Some(vec![DEFAULTS.into(), "Ledger: any write to the `ledger` table.".into()]),
        ..Rules::default()
    };
    let policy = Policy { rules, ..Policy::default() };
    for warning in policy.warnings() {
        eprintln!("warning: {warning}");
    }
    print!("{}", policy.system_prompt());
}
