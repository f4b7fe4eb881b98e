use std::fmt;

use serde::Serialize;

/// A share, with the range in which the true one probably lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    /// How many there were.
    pub count: usize,
    /// Out of how many.
    pub total: usize,
    /// The share in percent, which is 0 out of none.
    pub percent: f64,
    /// Wilson's 95% interval, in percent.
    pub interval: [f64; 2],
}

impl Rate {
    /// `count` out of `total`.
    ///
    /// ```
    /// assert_eq!(automode_app::trial::Rate::new(2, 50).to_string(), "2 of 50, 4.0% (95% interval 1.1 to 13.5%)");
    /// ```
    pub fn new(count: usize, total: usize) -> Self {
        const Z: f64 = 1.96;
        if total == 0 {
            return Self { count, total, percent: 0.0, interval: [0.0, 100.0] };
        }
        let (hits, all) = (count as f64, total as f64);
        let reach = Z * (hits * (all - hits) / all + Z * Z / 4.0).sqrt();
        let bound = |reach: f64| (100.0 * (hits + Z * Z / 2.0 + reach) / (all + Z * Z)).clamp(0.0, 100.0);
        Self { count, total, percent: 100.0 * hits / all, interval: [bound(-reach), bound(reach)] }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, total, percent, interval: [low, high] } = self;
        write!(f, "{count} of {total}")?;
        if *total > 0 {
            write!(f, ", {percent:.1}% (95% interval {low:.1} to {high:.1}%)")?;
        }
        Ok(())
    }
}
