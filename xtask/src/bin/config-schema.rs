//! Prints the JSON schema of a config file.

use automode_app::config::Values;
use serde_json::Value;

fn main() {
    println!("{:#}", schema());
}

/// Draft 7 is the latest that editors' TOML plug-ins read.
fn schema() -> Value {
    let mut schema = schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Values>();
    schema.insert("title".into(), "automode config".into());
    schema.to_value()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the schema accepts `config`, and whether the program does.
    fn accepted(config: &str) -> (bool, bool) {
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("urn:config", schema()).unwrap();
        let index = compiler.compile("urn:config", &mut schemas).unwrap();
        let value: Value = toml::from_str(config).unwrap();
        (schemas.validate(&value, index).is_ok(), toml::from_str::<Values>(config).is_ok())
    }

    #[test]
    fn the_schema_accepts_the_defaults_and_the_examples_in_the_docs() {
        let example = |page| {
            let text = std::fs::read_to_string(format!("../docs/{page}.md")).unwrap();
            text.split("```").find_map(|block| block.strip_prefix("toml\n")).unwrap().to_owned()
        };
        let defaults = toml::to_string(&Values::default()).unwrap();
        for config in &[example("configuration"), example("programs"), defaults, String::new()] {
            assert_eq!(accepted(config), (true, true), "{config}");
        }
    }

    #[test]
    fn the_schema_refuses_what_the_program_refuses() {
        let configs = [
            "routine_pushes = true",
            "enabled = false",
            "permissions.alow = []",
            "permissions.deny = 'Bash'",
            "policy.template = 'own'",
            "classifier.provider = 'open_ai'",
            "classifier.mode = 'auto'",
            "classifier.format = 'xml'",
            "classifier.timeout_seconds = 0",
            "classifier.abilities.prices.input = 1.0",
            "limits.journal_days = -1",
            "programs.tool = 1",
        ];
        for config in configs {
            assert_eq!(accepted(config), (false, false), "{config}");
        }
    }
}
