//! Resource quantities such as `500m`, `1.5Gi` and `1e3`, compared exactly.

use std::ops::Add;

use crate::json::{At, Json};

const NANO: i128 = 1_000_000_000;

/// A number of billionths. As in Kubernetes, anything finer is rounded away from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity(pub i128);

impl Quantity {
    /// A string or a bare number, as the API server takes either. `None` if absent or malformed.
    pub fn of(at: At<'_>) -> Option<Self> {
        match at.value()? {
            Json::Text(text) => Self::parse(text.trim()),
            Json::Int(number) => Some(Self::units(*number)),
            Json::Float(number) => Self::parse(&number.to_string()),
            _ => None,
        }
    }

    pub const fn units(count: i64) -> Self {
        Self(count as i128 * NANO)
    }

    pub fn times(self, count: i64) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }

    /// Values beyond about 10^29 saturate.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_usual(text).or_else(|| Self::parse_any(text))
    }

    /// A small whole number with a common suffix, as nearly all are. These need no long multiplication.
    fn parse_usual(text: &str) -> Option<Self> {
        let (digits, suffix) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let scale: i128 = match suffix {
            "m" => NANO / 1000,
            "" => NANO,
            "Mi" => NANO << 20,
            "Gi" => NANO << 30,
            _ => return None,
        };
        Some(Self(i128::from(digits.parse::<u32>().ok()?) * scale))
    }

    fn parse_any(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let number_end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
        let (number, suffix) = unsigned.split_at(number_end);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if text.is_empty() || fraction.contains('.') {
            return None;
        }
        let (twos, tens) = scale_of(suffix)?;
        let magnitude = nanos(whole, fraction, twos, tens);
        Some(Self(if text.starts_with('-') { -magnitude } else { magnitude }))
    }

    /// For people, in the unit that suits the resource.
    pub fn text_for(self, resource: &str) -> String {
        let is_bytes = resource == "memory" || resource.ends_with("storage") || resource.starts_with("hugepages-");
        if is_bytes { self.bytes_text() } else { self.decimal_text() }
    }

    /// For people: `250m`, `1.5` or `12`.
    pub fn decimal_text(self) -> String {
        if self.0 != 0 && self.0.unsigned_abs() < NANO.unsigned_abs() {
            format!("{}m", self.0 as f64 / 1e6)
        } else {
            format!("{}", self.0 as f64 / 1e9)
        }
    }

    /// For people: `512Mi`, `1.5Gi` or `1G`, exact where a short form is, and else to two places.
    pub fn bytes_text(self) -> String {
        let bytes = self.0 / NANO;
        let binary = [("Ei", 60), ("Pi", 50), ("Ti", 40), ("Gi", 30), ("Mi", 20), ("Ki", 10)];
        let Some((suffix, shift)) = binary.into_iter().find(|(_, shift)| bytes >> shift > 0) else {
            return self.decimal_text();
        };
        let decimal = [("T", 12), ("G", 9), ("M", 6)].into_iter().find(|(_, power)| bytes % 10_i128.pow(*power) == 0);
        match decimal {
            Some((suffix, power)) if bytes % (1 << 20) != 0 => format!("{}{suffix}", bytes / 10_i128.pow(power)),
            _ => format!("{}{suffix}", (bytes as f64 / (1_u64 << shift) as f64 * 100.0).round() / 100.0),
        }
    }
}

/// The suffix as powers of two and of ten.
fn scale_of(suffix: &str) -> Option<(u32, i64)> {
    const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    if let Some(index) = BINARY.iter().position(|known| *known == suffix) {
        Some((10 * (index as u32 + 1), 0))
    } else if let Some(index) = DECIMAL.iter().position(|known| *known == suffix) {
        Some((0, 3 * index as i64 - 9))
    } else {
        Some((0, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into()))
    }
}

/// `whole.fraction × 2^twos × 10^tens` in billionths, rounded up, by long multiplication so that
/// any number of digits is exact.
fn nanos(whole: &str, fraction: &str, twos: u32, tens: i64) -> i128 {
    let digits = whole.bytes().chain(fraction.bytes()).map(|digit| i128::from(digit - b'0'));
    let point = whole.len() as i64 + tens + 9;
    let count = (whole.len() + fraction.len()) as i64;
    let kept = point.clamp(0, count) as usize;

    let integer = digits.clone().take(kept).fold(0_i128, |sum, digit| sum.saturating_mul(10).saturating_add(digit));
    let integer = integer.saturating_mul(10_i128.saturating_pow((point - count).clamp(0, 40) as u32));

    let leading_zeros = std::iter::repeat_n(0, (-point).clamp(0, 40) as usize);
    let dropped = digits.rev().take(count as usize - kept).chain(leading_zeros);
    let (carry, inexact) = dropped.fold((0_i128, false), |(carry, inexact), digit| {
        let product = (digit << twos) + carry;
        (product / 10, inexact || product % 10 != 0)
    });
    integer.saturating_mul(1 << twos).saturating_add(carry + i128::from(inexact))
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_forms_read_as_any_other_does() {
        for digits in ["0", "007", "512", "4294967295"] {
            for text in ["m", "", "Mi", "Gi"].map(|suffix| format!("{digits}{suffix}")) {
                assert_eq!(Quantity::parse_usual(&text).unwrap(), Quantity::parse_any(&text).unwrap(), "{text}");
            }
        }
    }

    fn parsed(text: &str) -> Quantity {
        Quantity::parse(text).unwrap()
    }

    #[test]
    fn spellings_of_one_amount_are_equal() {
        for (a, b) in [("1Gi", "1024Mi"), ("1.2Gi", "1288490188800m"), ("1e3", "1k"), (".5", "500m"), ("+1E", "1e18")] {
            assert_eq!(parsed(a), parsed(b), "{a} and {b}");
        }
        assert!(parsed("1G") < parsed("1Gi"));
        assert_eq!(parsed("-1.5"), Quantity(-1_500_000_000));
    }

    #[test]
    fn what_is_finer_than_a_billionth_rounds_up() {
        assert_eq!(parsed("0.1n"), Quantity(1));
        assert_eq!(parsed("1e-2000000000"), Quantity(1));
        assert_eq!(parsed("0.00000000001Ki"), Quantity(11));
        assert_eq!(parsed("0e-50"), Quantity(0));
    }

    #[test]
    fn huge_values_saturate() {
        assert_eq!(parsed("1e2000000000"), Quantity(i128::MAX));
        assert_eq!(parsed(&format!("{}Ei", "9".repeat(60))), Quantity(i128::MAX));
    }

    #[test]
    fn malformed_text_is_refused() {
        for text in ["", "lots", "1K", "1 Gi", "1.2.3", "1e", "1gi", "--1", "1Mb", "1e1.5"] {
            assert_eq!(Quantity::parse(text), None, "{text}");
        }
    }

    #[test]
    fn amounts_read_as_people_write_them() {
        let texts = ["512Mi", "1.5Gi", "1G", "512", "100M"].map(|text| parsed(text).bytes_text());
        assert_eq!(texts, ["512Mi", "1.5Gi", "1G", "512", "100M"]);
        assert_eq!(["250m", "1500m", "12"].map(|text| parsed(text).decimal_text()), ["250m", "1.5", "12"]);
    }
}
