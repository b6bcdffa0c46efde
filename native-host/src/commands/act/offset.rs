//! A pair of CSS pixels, written X,Y.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Offset {
    x: f64,
    y: f64,
}

impl FromStr for Offset {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let pair = text.split_once(',').and_then(|(x, y)| Some(Self { x: number(x)?, y: number(y)? }));
        pair.ok_or("write two numbers with a comma between them, as in 40,-12")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_two_finite_numbers() {
        assert_eq!("-4.5, 12".parse(), Ok(Offset { x: -4.5, y: 12.0 }));
        for bad in ["", "4", "4,", "1,2,3", "NaN,1", "inf,0"] {
            assert!(bad.parse::<Offset>().is_err(), "{bad}");
        }
    }
}
