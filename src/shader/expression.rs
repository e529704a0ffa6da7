//! Working out the arithmetic in an `#if` or a `#define`. True is 1, and false is 0.

use super::syntax::is_in_name;

/// The binary operators, from the loosest to the tightest.
const OPERATORS: [&[&str]; 8] = [
    &["||"],
    &["&&"],
    &["|"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["+", "-"],
    &["*", "/", "%", WHOLE_DIVISION],
];
/// What `/` means in an `#if`.
pub const WHOLE_DIVISION: &str = "//";

/// The names, numbers and operators of `code`.
pub fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = code.trim_start();
        let is_number = code.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let goes_on = |&(at, c): &(usize, char)| {
            let is_exponent = "+-".contains(c) && code[..at].ends_with(['e', 'E']);
            is_in_name(c) || (is_number && (c == '.' || is_exponent))
        };
        let is_pair = |pair: &str| OPERATORS.iter().any(|level| level.contains(&pair));
        let length = match code.char_indices().take_while(goes_on).count() {
            0 if code.get(..2).is_some_and(is_pair) => 2,
            0 => code.chars().next()?.len_utf8(),
            length => length,
        };
        let token;
        (token, code) = code.split_at(length);
        Some(token)
    })
}

/// `None` if it holds anything but numbers, operators and the commonest functions.
pub fn evaluate(mut tokens: &[&str]) -> Option<f64> {
    choice(&mut tokens).filter(|_| tokens.is_empty())
}

fn take(tokens: &mut &[&str], wanted: &str) -> Option<()> {
    (tokens.first() == Some(&wanted)).then(|| *tokens = &tokens[1..])
}

fn choice(tokens: &mut &[&str]) -> Option<f64> {
    let condition = binary(tokens, &OPERATORS)?;
    if take(tokens, "?").is_none() {
        return Some(condition);
    }
    let (if_so, (), if_not) = (choice(tokens)?, take(tokens, ":")?, choice(tokens)?);
    Some(if condition != 0.0 { if_so } else { if_not })
}

fn binary(tokens: &mut &[&str], levels: &[&[&str]]) -> Option<f64> {
    let Some((level, tighter)) = levels.split_first() else { return operand(tokens) };
    let mut a = binary(tokens, tighter)?;
    while let Some(&operator) = level.iter().find(|it| take(tokens, it).is_some()) {
        let b = binary(tokens, tighter)?;
        a = match operator {
            "||" => f64::from(a != 0.0 || b != 0.0),
            "&&" => f64::from(a != 0.0 && b != 0.0),
            "==" => f64::from(a == b),
            "!=" => f64::from(a != b),
            "<" => f64::from(a < b),
            ">" => f64::from(a > b),
            "<=" => f64::from(a <= b),
            ">=" => f64::from(a >= b),
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            "%" => a % b,
            "|" => (a as i64 | b as i64) as f64,
            "&" => (a as i64 & b as i64) as f64,
            _ => (a / b).trunc(),
        };
    }
    Some(a)
}

fn operand(tokens: &mut &[&str]) -> Option<f64> {
    match *tokens.split_off_first()? {
        "(" => choice(tokens).filter(|_| take(tokens, ")").is_some()),
        "+" => operand(tokens),
        "-" => Some(-operand(tokens)?),
        "!" => Some(f64::from(operand(tokens)? == 0.0)),
        function if take(tokens, "(").is_some() => {
            let mut arguments = vec![choice(tokens)?];
            while take(tokens, ",").is_some() {
                arguments.push(choice(tokens)?);
            }
            take(tokens, ")").and(call(function, &arguments))
        }
        name if name.starts_with(char::is_alphabetic) => None,
        number => number.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok(),
    }
}

fn call(function: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (function, arguments) {
        ("float" | "bool", &[x]) => x,
        ("int", &[x]) => x.trunc(),
        ("abs", &[x]) => x.abs(),
        ("sqrt", &[x]) => x.sqrt(),
        ("pow", &[x, y]) => x.powf(y),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("step", &[edge, x]) => f64::from(x >= edge),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("mix", &[x, y, share]) => x + (y - x) * share,
        _ => return None,
    })
}
