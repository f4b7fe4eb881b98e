//! Secrets that their own shape gives away.

/// Token prefixes, with the least length of a whole token.
const SHAPES: &[(&str, usize, &str)] = &[
    ("AKIA", 20, "AWS access key"),
    ("ASIA", 20, "AWS access key"),
    ("AIza", 39, "Google API key"),
    ("GOCSPX-", 28, "Google client secret"),
    ("ya29.", 40, "Google access token"),
    ("AGE-SECRET-KEY-", 60, "age key"),
    ("SG.", 60, "SendGrid key"),
    ("dop_v1_", 60, "DigitalOcean token"),
    ("eyJ", 80, "JSON web token"),
    ("ghp_", 34, "GitHub token"),
    ("gho_", 34, "GitHub token"),
    ("ghr_", 34, "GitHub token"),
    ("ghs_", 34, "GitHub token"),
    ("ghu_", 34, "GitHub token"),
    ("github_pat_", 40, "GitHub token"),
    ("glpat-", 26, "GitLab token"),
    ("gsk_", 40, "Groq key"),
    ("hf_", 34, "Hugging Face token"),
    ("hvs.", 28, "Vault token"),
    ("npm_", 40, "npm token"),
    ("pypi-Ag", 50, "PyPI token"),
    ("rk_live_", 24, "Stripe key"),
    ("sk_live_", 24, "Stripe key"),
    ("whsec_", 30, "Stripe webhook secret"),
    ("shpat_", 38, "Shopify token"),
    ("sk-", 32, "model API key"),
    ("xapp-", 30, "Slack token"),
    ("xoxb-", 24, "Slack token"),
    ("xoxp-", 24, "Slack token"),
];

/// The kind of secret that `token` is shaped like.
pub(super) fn shape(token: &str) -> Option<&'static str> {
    let (prefix, _, kind) =
        SHAPES.iter().find(|(prefix, least, _)| token.len() >= *least && token.starts_with(prefix))?;
    // Words joined by dashes or underscores, such as `npm_config_cache`, have no long unbroken run.
    let is_random = |run: &str| {
        run.len() >= 12
            && (run.contains(|c: char| c.is_ascii_digit()) || run.contains(|c: char| c.is_ascii_uppercase()))
    };
    let is_well_formed = *prefix != "eyJ" || token.matches('.').count() >= 2;
    (is_well_formed && token[prefix.len()..].split(['-', '_', '.']).any(is_random)).then_some(kind)
}
