use automode_classifier::providers::{ProviderKind, ProviderSettings};
use automode_classifier::{Abilities, AbilityOverrides, LimitField, Reasoning};
use automode_core::Usage;
use serde_json::json;

#[test]
fn a_model_is_found_by_its_id_or_a_dated_one() {
    assert_eq!(Abilities::listed("claude-haiku-4-5-20251001").unwrap().context_tokens, 200_000);
    assert!(Abilities::listed("gpt-6-luna-2026-05-01").is_some());
    for unlisted in ["claude-haiku-5", "claude-haiku-5-5-1", "gpt-6-luna-pro", ""] {
        assert_eq!(Abilities::listed(unlisted), None, "{unlisted}");
    }
}

#[test]
fn overrides_change_only_what_they_name() {
    let overrides = serde_json::from_value(json!({ "reasoning": "native", "thinking": "", "effort": "low" })).unwrap();
    let settings = ProviderSettings { abilities: overrides, ..ProviderSettings::new(ProviderKind::Anthropic) };
    let listed = Abilities::listed("claude-haiku-5-5").unwrap();
    let expected = Abilities { reasoning: Reasoning::Native, thinking: None, effort: Some("low".into()), ..listed };
    assert_eq!(settings.effective_abilities(), expected);
    assert!(serde_json::from_value::<AbilityOverrides>(json!({ "efort": "low" })).is_err());
}

#[test]
fn an_unlisted_model_gets_the_limit_field_that_its_server_reads() {
    let mut settings = ProviderSettings { model: Some("new".into()), ..ProviderSettings::new(ProviderKind::OpenAi) };
    assert_eq!(settings.effective_abilities().limit_field, LimitField::MaxCompletionTokens);
    settings.base_url = Some("http://127.0.0.1:8080/v1".into());
    assert_eq!(settings.effective_abilities().limit_field, LimitField::MaxTokens);
}

#[test]
fn each_kind_of_token_has_its_price() {
    let usage = Usage { input: 1_000_000, cache_read: 2_000_000, cache_write: 4_000_000, output: 100_000 };
    for (model, dollars) in [("claude-sonnet-5-5", 2.0 + 0.2 + 10.0 + 1.0), ("claude-haiku-4-5", 1.0 + 0.2 + 5.0 + 0.5)]
    {
        assert!((Abilities::listed(model).unwrap().cost(usage).unwrap() - dollars).abs() < 1e-9, "{model}");
    }
    assert_eq!(Abilities::default().cost(usage), None);
}
