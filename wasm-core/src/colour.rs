//! Plain words for colours.

/// Each hue's name, with the angle at which it ends.
const HUES: &[(i32, &str)] = &[
    (14, "red"),
    (44, "orange"),
    (68, "yellow"),
    (160, "green"),
    (190, "cyan"),
    (255, "blue"),
    (305, "purple"),
    (345, "pink"),
    (361, "red"),
];

/// For `rrggbb`.
pub fn name(hex: &str) -> Option<&'static str> {
    let rgb = i32::from_str_radix(hex, 16).ok().filter(|rgb| hex.len() == 6 && *rgb >= 0)?;
    let (red, green, blue) = (rgb >> 16, rgb >> 8 & 255, rgb & 255);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let spread = most - least;
    if spread < 28 {
        return Some(match most {
            ..50 => "black",
            50..235 => "grey",
            _ => "white",
        });
    }
    let hue = match most {
        _ if most == red => 60 * (green - blue) / spread,
        _ if most == green => 120 + 60 * (blue - red) / spread,
        _ => 240 + 60 * (red - green) / spread,
    };
    Some(match HUES.iter().find(|(end, _)| hue.rem_euclid(360) < *end)?.1 {
        "orange" if most < 170 => "brown",
        "red" if least > 170 => "pink",
        name => name,
    })
}

#[test]
fn the_colours_of_css_have_their_own_names() {
    let named = "red ff0000 green 008000 blue 0000ff yellow ffff00 orange ffa500 purple 800080 pink ffc0cb brown 8b4513 \
                 cyan 00ffff black 000000 grey 808080 white ffffff";
    for pair in named.split(' ').collect::<Vec<_>>().chunks(2) {
        assert_eq!(name(pair[1]), Some(pair[0]));
    }
}
