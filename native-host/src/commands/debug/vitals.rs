//! `vitals`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::Element;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Metric {
    /// In milliseconds, except for CLS.
    value: f64,
    /// The elements responsible, where they are still in the page.
    elements: Vec<Element>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Measured {
    url: String,
    lcp: Option<Metric>,
    cls: Option<Metric>,
    inp: Option<Metric>,
    fcp: Option<Metric>,
    ttfb: Option<Metric>,
}

impl Output for Measured {
    fn text(&self) -> String {
        let unpainted = "none: the page did not paint as it loaded; try --reload";
        // The bounds are those of https://web.dev/articles/vitals.
        let rows = [
            ("LCP", &self.lcp, 2500.0, 4000.0, unpainted),
            ("CLS", &self.cls, 0.1, 0.25, "none"),
            ("INP", &self.inp, 200.0, 500.0, "none: no interaction yet"),
            ("FCP", &self.fcp, 1800.0, 3000.0, unpainted),
            ("TTFB", &self.ttfb, 800.0, 1800.0, "none"),
        ];
        let lines = rows.map(|(name, metric, good, poor, absent)| {
            let Some(Metric { value, elements }) = metric else { return format!("{name} {absent}") };
            let rating = match *value {
                value if value <= good => "good",
                value if value <= poor => "needs improvement",
                _ => "poor",
            };
            let shown = if name == "CLS" { format!("{value:.3}") } else { format!("{value:.0} ms") };
            format!("{name} {shown} ({rating}){}", elements.iter().map(|it| format!(" · {it}")).collect::<String>())
        });
        lines.join("\n")
    }
}

/// Print the page's LCP, CLS, INP, FCP and TTFB, with the elements responsible.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vitals {
    /// Load this address and measure that
    url: Option<String>,
    /// Load the page again and measure that
    #[arg(long, conflicts_with = "url")]
    #[serde(default)]
    reload: bool,
}

op!(struct Measure {} = "vitals", Read -> Measured);
op!(struct MeasureLoad { url: Option<String> } = "vitalsOfLoad", Navigate -> Measured);

impl Command for Vitals {
    const SPEC: Spec = Spec::new("vitals", Effect::Navigates);
    const OPS: &[Declaration] = &[Measure::OP, MeasureLoad::OP];
    type Output = Measured;

    async fn run(self, cx: &Context) -> Result<Measured> {
        if self.reload || self.url.is_some() {
            cx.call(&MeasureLoad { url: self.url }).await
        } else {
            cx.call(&Measure {}).await
        }
    }
}
