//! What each model accepts and costs.

use automode_core::Usage;
use serde::{Deserialize, Serialize};

/// How a model is asked to reason.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Reasoning {
    /// In a `<thinking>` section or a `thinking` field.
    Tagged,
    /// In a short explanation, because the model may refuse to write a thinking section.
    Brief,
    /// Not at all: it reasons before every reply, and stage 1 leaves room for that.
    Native,
}

/// How a model is held to a JSON schema.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Structure {
    /// By forcing a tool call.
    Tool,
    /// By a schema for its text.
    Schema,
}

/// What an OpenAI-compatible server calls the limit on output.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LimitField {
    /// The older name, which most compatible servers read.
    MaxTokens,
    /// OpenAI's present name.
    MaxCompletionTokens,
}

/// US dollars per million tokens.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Prices {
    /// Uncached input.
    pub input: f64,
    /// Output.
    pub output: f64,
    /// Input read from the cache. A tenth of `input` if not given.
    pub cache_read: Option<f64>,
    /// Input written to the cache. A quarter more than `input` if not given.
    pub cache_write: Option<f64>,
}

/// What a model accepts. The default suits a model that is not in the table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Abilities {
    /// The most tokens for a request and its reply.
    pub context_tokens: u32,
    /// How it is asked to reason.
    pub reasoning: Reasoning,
    /// Anthropic's `thinking.type`. It is the same in both stages, since a change would lose the cache.
    pub thinking: Option<String>,
    /// Anthropic's `output_config.effort`, OpenAI's `reasoning_effort`, Ollama's `think`, or a client's effort.
    pub effort: Option<String>,
    /// Whether it accepts a stop sequence.
    pub stop_sequences: bool,
    /// How it is held to a schema.
    pub structure: Structure,
    /// For OpenAI-compatible servers: the name of the limit on output.
    pub limit_field: LimitField,
    /// For OpenAI-compatible servers: whether it accepts explicit cache breakpoints.
    pub cache_breakpoints: bool,
    /// For OpenAI-compatible servers: whether it accepts `"store": false`.
    pub store_field: bool,
    /// Its prices, if known.
    pub prices: Option<Prices>,
}

/// Changes to a model's [`Abilities`], as a config file gives them. An empty `thinking` or `effort` sends none.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are those of `Abilities`")]
pub struct AbilityOverrides {
    pub context_tokens: Option<u32>,
    pub reasoning: Option<Reasoning>,
    pub thinking: Option<String>,
    pub effort: Option<String>,
    pub stop_sequences: Option<bool>,
    pub structure: Option<Structure>,
    pub limit_field: Option<LimitField>,
    pub cache_breakpoints: Option<bool>,
    pub store_field: Option<bool>,
    pub prices: Option<Prices>,
}

#[derive(Clone, Copy)]
enum Family {
    /// Claude, with thinking off by default.
    ClaudePlain,
    /// Claude, with thinking turned off by this `thinking.type`, and held to a schema in this way.
    ClaudeSwitchable(&'static str, Structure),
    ClaudeThinking,
    GptSwitchable(Structure),
    GptThinking,
}

const MILLION: u32 = 1_000_000;

/// Id, family, context, and the prices of input, output and, where it is not a tenth of input, a cache read.
/// The vendors' documentation of January 2027 is the source.
#[rustfmt::skip]
const TABLE: &[(&str, Family, u32, Prices)] = &[
    // The window is larger, but every price is five times as high above this size.
    ("claude-haiku-5-5",  Family::ClaudeSwitchable("disabled", Structure::Tool),        100_000, prices(0.1, 0.5, None)),
    ("claude-haiku-4-5",  Family::ClaudePlain,                                          200_000, prices(1.0, 5.0, None)),
    ("claude-sonnet-4-6", Family::ClaudePlain,                                          MILLION, prices(3.0, 15.0, None)),
    ("claude-sonnet-5-5", Family::ClaudeSwitchable("between_tools", Structure::Schema), MILLION, prices(2.0, 10.0, Some(0.1))),
    ("claude-sonnet-5-6", Family::ClaudeThinking,                                       MILLION, prices(2.0, 10.0, Some(0.1))),
    ("claude-opus-5-5",   Family::ClaudeThinking,                                       MILLION, prices(4.0, 20.0, Some(0.2))),
    ("claude-opus-5-6",   Family::ClaudeThinking,                                       MILLION, prices(4.0, 20.0, Some(0.2))),
    ("claude-fable-5-2",  Family::ClaudeThinking,                                       MILLION, prices(8.0, 40.0, None)),
    ("gpt-6-luna",        Family::GptSwitchable(Structure::Tool),                       MILLION, prices(0.1, 0.5, None)),
    ("gpt-6.1-terra",     Family::GptSwitchable(Structure::Schema),                     MILLION, prices(1.0, 5.0, None)),
    ("gpt-6.1-sol",       Family::GptThinking,                                          MILLION, prices(2.0, 10.0, Some(0.1))),
    ("gpt-6.2-sol",       Family::GptThinking,                                          MILLION, prices(2.0, 10.0, None)),
    ("gpt-6.2-astra",     Family::GptThinking,                                          MILLION, prices(8.0, 40.0, None)),
];

const fn prices(input: f64, output: f64, cache_read: Option<f64>) -> Prices {
    Prices { input, output, cache_read, cache_write: None }
}

impl Default for Abilities {
    fn default() -> Self {
        Self {
            context_tokens: 128_000,
            reasoning: Reasoning::Tagged,
            thinking: None,
            effort: None,
            stop_sequences: true,
            structure: Structure::Tool,
            limit_field: LimitField::MaxTokens,
            cache_breakpoints: false,
            store_field: true,
            prices: None,
        }
    }
}

impl Abilities {
    /// The table's row for a model, or for a dated snapshot of it such as `claude-haiku-4-5-20251001`.
    pub fn listed(model: &str) -> Option<Self> {
        let is_date = |rest: &str| rest.len() > 8 && rest.chars().all(|c| c.is_ascii_digit() || c == '-');
        let is_model = |id: &str| model.strip_prefix(id).is_some_and(|rest| rest.is_empty() || is_date(rest));
        let &(_, family, context_tokens, prices) = TABLE.iter().find(|(id, ..)| is_model(id))?;
        let base = Self { context_tokens, prices: Some(prices), ..Self::default() };
        let thinking = |base| Self {
            reasoning: Reasoning::Native,
            effort: Some("low".into()),
            structure: Structure::Schema,
            ..base
        };
        let gpt = |base| Self {
            stop_sequences: false,
            limit_field: LimitField::MaxCompletionTokens,
            cache_breakpoints: true,
            ..base
        };
        Some(match family {
            Family::ClaudePlain => base,
            Family::ClaudeSwitchable(off, structure) => {
                Self { reasoning: Reasoning::Brief, thinking: Some(off.into()), structure, ..base }
            }
            Family::ClaudeThinking => thinking(base),
            Family::GptSwitchable(structure) => gpt(Self { effort: Some("none".into()), structure, ..base }),
            Family::GptThinking => gpt(thinking(base)),
        })
    }

    /// These abilities, with each field that `overrides` sets replaced.
    #[must_use]
    pub fn with(self, overrides: AbilityOverrides) -> Self {
        Self {
            context_tokens: overrides.context_tokens.unwrap_or(self.context_tokens),
            reasoning: overrides.reasoning.unwrap_or(self.reasoning),
            thinking: overrides.thinking.or(self.thinking).filter(|value| !value.is_empty()),
            effort: overrides.effort.or(self.effort).filter(|value| !value.is_empty()),
            stop_sequences: overrides.stop_sequences.unwrap_or(self.stop_sequences),
            structure: overrides.structure.unwrap_or(self.structure),
            limit_field: overrides.limit_field.unwrap_or(self.limit_field),
            cache_breakpoints: overrides.cache_breakpoints.unwrap_or(self.cache_breakpoints),
            store_field: overrides.store_field.unwrap_or(self.store_field),
            prices: overrides.prices.or(self.prices),
        }
    }

    /// What `usage` costs in US dollars, if the prices are known.
    pub fn cost(&self, usage: Usage) -> Option<f64> {
        let prices = self.prices?;
        let items = [
            (usage.input, prices.input),
            (usage.output, prices.output),
            (usage.cache_read, prices.cache_read.unwrap_or(prices.input * 0.1)),
            (usage.cache_write, prices.cache_write.unwrap_or(prices.input * 1.25)),
        ];
        Some(items.iter().map(|&(tokens, price)| tokens as f64 * price).sum::<f64>() / f64::from(MILLION))
    }
}
