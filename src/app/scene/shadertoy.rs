//! From GLSL as Shadertoy runs it to GLSL 3.30. Every line stays in its place.
//!
//! Shadertoy runs on WebGL 2, which reserves other names and sets every variable to zero.

use std::collections::{BTreeMap, BTreeSet};

use oilwave::internal::is_in_name;

/// Free in GLSL ES 3.00, but taken by desktop GLSL or its drivers.
const DESKTOP_WORDS: &str = "packed row_major buffer shared precise noise1 noise2 noise3 noise4";
/// `scene/live.frag` has these.
const ES_FUNCTIONS: &str =
    "packUnorm2x16 packSnorm2x16 packHalf2x16 unpackUnorm2x16 unpackSnorm2x16 unpackHalf2x16";
const PRECISIONS: [&str; 3] = ["lowp", "mediump", "highp"];
/// A longer array is left as it is.
const MAX_ARRAY: usize = 4096;

/// A word or a single mark, and where it starts.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    start: usize,
}

/// Text to put in place of this many bytes, by where they start.
type Edits = BTreeMap<usize, (usize, String)>;

/// The tokens outside directives, and those of each directive.
fn tokenize(code: &str) -> (Vec<Token<'_>>, Vec<Vec<Token<'_>>>) {
    let (mut plain, mut directives, mut start) = (Vec::new(), Vec::new(), 0);
    for mut rest in code.split_inclusive('\n') {
        let mut line = Vec::new();
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
            let (text, after) = rest.split_at(word.max(first.len_utf8()));
            line.extend(
                (!first.is_whitespace() && !PRECISIONS.contains(&text))
                    .then_some(Token { text, start }),
            );
            (rest, start) = (after, start + text.len());
        }
        if line.first().is_some_and(|token| token.text == "#") {
            directives.push(line)
        } else {
            plain.extend(line)
        }
    }
    (plain, directives)
}

fn word<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}

/// The index of the first of `marks` from `index` on, outside any brackets opened on the way.
fn find(tokens: &[Token], index: usize, marks: &[&str]) -> usize {
    let mut depth = 0;
    let is_found = |&at: &usize| {
        let is_found = depth == 0 && marks.contains(&tokens[at].text);
        depth += nesting(tokens[at].text);
        is_found
    };
    (index..tokens.len()).find(is_found).unwrap_or(tokens.len())
}

fn nesting(text: &str) -> i32 {
    i32::from(["(", "[", "{"].contains(&text)) - i32::from([")", "]", "}"].contains(&text))
}

fn is_basic_type(word: &str) -> bool {
    let shape =
        ["vec", "ivec", "uvec", "bvec", "mat"].iter().find_map(|kind| word.strip_prefix(kind));
    ["float", "int", "uint", "bool"].contains(&word)
        || shape.is_some_and(|shape| shape.split('x').all(|side| ["2", "3", "4"].contains(&side)))
}

fn apply(code: &str, edits: Edits) -> String {
    let mut code = code.to_owned();
    for (start, (length, text)) in edits.into_iter().rev() {
        code.replace_range(start..start + length, &text);
    }
    code
}

/// Renames what the desktop would refuse, and leaves out each uniform that is declared again.
pub fn translate_names(code: &str) -> String {
    let ((tokens, directives), mut edits) = (tokenize(code), Edits::new());
    let (mut depth, mut globals) = (0, BTreeMap::new());
    for (index, token) in tokens.iter().enumerate().skip(2) {
        depth += nesting(token.text);
        let before = tokens[index - 1].text;
        let is_declared = is_basic_type(before) || before.starts_with("sampler") || before == ",";
        if depth == 0
            && is_declared
            && let Some(first) = globals.insert(token.text, index)
        {
            let (start, end) = (tokens[first - 2], tokens.get(find(&tokens, first, &[";"])));
            if let (true, "uniform", Some(end)) = (token.text.starts_with('i'), start.text, end) {
                let line_ends = code[start.start..end.start].matches('\n').collect();
                edits.insert(start.start, (end.start + 1 - start.start, line_ends));
            }
        }
    }
    // The wrapper's own reads come before its last function, and stay as they are.
    let scene_start = code.find("oilwave_write").unwrap_or(code.len());
    let is_among = |words: &str, text: &str| words.split(' ').any(|word| word == text);
    for tokens in directives.iter().chain([&tokens]) {
        for (index, &Token { text, start }) in tokens.iter().enumerate() {
            let reads_channel = start > scene_start
                && is_among("texture textureLod", text)
                && word(tokens, index + 1) == "("
                && !globals.contains_key(text);
            if text == "samplerCube" {
                edits.insert(start, (text.len(), "sampler2D".to_owned()));
            } else if reads_channel
                || is_among(DESKTOP_WORDS, text)
                || (is_among(ES_FUNCTIONS, text) && !globals.contains_key(text))
            {
                edits.insert(start, (0, "oilwave_".to_owned()));
            }
        }
    }
    apply(code, edits)
}

/// Gives a zero to every variable that has no value, and to every `out` parameter.
pub fn zero_variables(code: &str) -> String {
    let (tokens, directives) = tokenize(code);
    let mut zeroer = Zeroer::default();
    for line in directives.iter().filter(|line| word(line, 1) == "define" && line.len() > 3) {
        if line.len() == 4 && zeroer.zero_of(line[3].text).is_some() {
            zeroer.aliases.insert(line[2].text);
        }
        zeroer.constants.insert(line[2].text, &line[3..]);
    }
    zeroer.scan(&tokens);
    // What a macro declares outside a block or a loop may be a parameter or a field.
    for line in &directives {
        let inside = line.iter().position(|token| ["{", "for"].contains(&token.text));
        zeroer.scan(&line[inside.unwrap_or(line.len())..]);
    }
    // With `#define Main void mainImage(out vec4 color, …)`, the body follows the macro's name.
    for line in
        directives.iter().filter(|line| word(line, 1) == "define" && word(line, 3) == "void")
    {
        let bodies =
            tokens.windows(2).filter(|pair| [pair[0].text, pair[1].text] == [line[2].text, "{"]);
        for (body, at) in bodies.flat_map(|pair| (4..line.len()).map(|at| (pair[1], at))) {
            if line[at].text == "out" {
                zeroer.zero_parameter(line, at + 1, body);
            }
        }
    }
    apply(code, zeroer.edits)
}

#[derive(Default)]
struct Zeroer<'a> {
    /// Macros that stand for a basic type.
    aliases: BTreeSet<&'a str>,
    /// The zero of each struct, if all of its fields have one.
    structs: BTreeMap<&'a str, Option<String>>,
    /// Macros and `const int`s, for the lengths of arrays.
    constants: BTreeMap<&'a str, &'a [Token<'a>]>,
    edits: Edits,
}

/// One name of a declaration.
struct Declarator {
    zero: Option<String>,
    /// The index of the token after its name and any brackets.
    end: usize,
}

impl<'a> Zeroer<'a> {
    fn scan(&mut self, tokens: &'a [Token<'a>]) {
        let mut index = 0;
        while index < tokens.len() {
            let before = |back: usize| word(tokens, index.wrapping_sub(back));
            let starts_statement = [";", "{", "}", ":", ")", ""].contains(&before(1))
                || [before(2), before(1)] == ["for", "("];
            match tokens[index].text {
                "struct" => {
                    let (name, end) = (word(tokens, index + 1), find(tokens, index + 3, &["}"]));
                    let starts =
                        (index + 3..end).filter(|&at| [";", "{"].contains(&tokens[at - 1].text));
                    let fields =
                        starts.flat_map(|at| self.declarators(tokens, tokens[at].text, at + 1));
                    let zeros: Option<Vec<_>> = fields.map(|field| field.zero).collect();
                    let zero = zeros.map(|zeros| format!("{name}({})", zeros.join(",")));
                    // Under `#if` and `#else` it can have two forms, and a wrong guess would not compile.
                    let is_agreed = self.structs.get(name).is_none_or(|other| *other == zero);
                    self.structs.insert(name, zero.filter(|_| is_agreed));
                    self.zero_declaration(tokens, name, end + 1);
                    index = end;
                }
                "int" if before(1) == "const" && word(tokens, index + 2) == "=" => {
                    let value = &tokens[index + 3..find(tokens, index + 3, &[",", ";"])];
                    self.constants.insert(word(tokens, index + 1), value);
                }
                "out" if ["(", ","].contains(&before(1)) => {
                    if let Some(body @ Token { text: "{", .. }) =
                        tokens.get(find(tokens, index, &[")"]) + 1)
                    {
                        self.zero_parameter(tokens, index + 1, *body);
                    }
                }
                kind if starts_statement && self.zero_of(kind).is_some() => {
                    self.zero_declaration(tokens, kind, index + 1)
                }
                _ => {}
            }
            index += 1;
        }
    }

    fn zero_declaration(&mut self, tokens: &[Token], kind: &str, index: usize) {
        for Declarator { zero, end } in self.declarators(tokens, kind, index) {
            if let (Some(zero), "," | ";") = (zero, word(tokens, end)) {
                self.edits.insert(tokens[end].start, (0, format!("={zero}")));
            }
        }
    }

    /// `index` is that of the parameter's type, and `body` the brace that opens its function.
    fn zero_parameter(&mut self, tokens: &[Token], index: usize, body: Token) {
        let parameter = self.declarators(tokens, word(tokens, index), index + 1).into_iter().next();
        if let Some(Declarator { zero: Some(zero), .. }) = parameter {
            let name = word(tokens, self.array_length(tokens, index + 1).1);
            self.edits.entry(body.start + 1).or_default().1 += &format!("{name}={zero};");
        }
    }

    /// The names that follow the type `kind`, from `index` on.
    fn declarators(&self, tokens: &[Token], kind: &str, index: usize) -> Vec<Declarator> {
        let ((of_type, mut name), mut found) = (self.array_length(tokens, index), Vec::new());
        while word(tokens, name).starts_with(is_in_name) && word(tokens, name + 1) != "(" {
            let (own, end) = self.array_length(tokens, name + 1);
            let zero = self.zero_of(kind).and_then(|zero| match own.or(of_type) {
                Some(length) => {
                    Some(format!("{kind}[{0}]({1})", length?, vec![zero; length?].join(",")))
                }
                None => Some(zero),
            });
            found.push(Declarator { zero, end });
            let next = find(tokens, end, &[",", ";", ")"]);
            name = if word(tokens, next) == "," { next + 1 } else { tokens.len() };
        }
        found
    }

    /// If `[…]` starts at `index`, the length that it gives, if known; and the index after it.
    fn array_length(&self, tokens: &[Token], index: usize) -> (Option<Option<usize>>, usize) {
        if word(tokens, index) != "[" {
            return (None, index);
        }
        let end = find(tokens, index + 1, &["]"]);
        (
            Some(
                self.evaluate(&tokens[index + 1..end], 0)
                    .filter(|length| (1..=MAX_ARRAY).contains(length)),
            ),
            end + 1,
        )
    }

    /// Whole numbers and constants, with brackets and the four operations.
    fn evaluate(&self, tokens: &[Token], depth: u8) -> Option<usize> {
        let evaluate = |part: &[Token]| self.evaluate(part, depth.checked_add(8)?);
        let last_of = |marks: [&str; 2]| {
            let next =
                |from: usize| Some(find(tokens, from, &marks)).filter(|&at| at < tokens.len());
            std::iter::successors(next(0), |at| next(at + 1)).last()
        };
        if let Some(at) = last_of(["+", "-"]).or_else(|| last_of(["*", "/"])) {
            let (left, right) = (evaluate(&tokens[..at])?, evaluate(&tokens[at + 1..])?);
            return match tokens[at].text {
                "+" => left.checked_add(right),
                "-" => left.checked_sub(right),
                "*" => left.checked_mul(right),
                _ => left.checked_div(right),
            };
        }
        match tokens {
            [one] => one.text.parse().ok().or_else(|| evaluate(self.constants.get(one.text)?)),
            [Token { text: "(", .. }, inside @ .., _] => evaluate(inside),
            _ => None,
        }
    }

    fn zero_of(&self, kind: &str) -> Option<String> {
        let is_basic = is_basic_type(kind) || self.aliases.contains(kind);
        is_basic.then(|| format!("{kind}(0)")).or_else(|| self.structs.get(kind)?.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_variable_starts_at_zero_and_nothing_else_changes() {
        let cases = [
            ("float a, b = f(1, 2), c;", "float a=float(0), b = f(1, 2), c=float(0);"),
            (
                "void f(float a, vec2 b) { for (highp int i; i < 2;) {} }",
                "void f(float a, vec2 b) { for (highp int i=int(0); i < 2;) {} }",
            ),
            (
                "void f(out vec2 a, in float b, out int c) {}",
                "void f(out vec2 a, in float b, out int c) {a=vec2(0);c=int(0);}",
            ),
            (
                "#define N (1+1)\nconst int M = N*2-1; int a[M];",
                "#define N (1+1)\nconst int M = N*2-1; int a[M]=int[3](int(0),int(0),int(0));",
            ),
            (
                "struct S { int a, b[1]; } s; S t;",
                "struct S { int a, b[1]; } s=S(int(0),int[1](int(0))); S t=S(int(0),int[1](int(0)));",
            ),
            (
                "#define V vec3\n#define L for (V p; ;)\nV q;",
                "#define V vec3\n#define L for (V p=V(0); ;)\nV q=V(0);",
            ),
            (
                "#define f float\n#define g f\nS(a) g b; case 0: int c;",
                "#define f float\n#define g f\nS(a) g b=g(0); case 0: int c=int(0);",
            ),
            (
                "#define M void m(out vec4 Q)\nM{Q++;}",
                "#define M void m(out vec4 Q)\nM{Q=vec4(0);Q++;}",
            ),
        ];
        for (written, zeroed) in cases {
            assert_eq!(zero_variables(written), zeroed);
        }
        for same in [
            "uniform float a; out vec4 b; float f(float c, out int d);",
            "struct S{int a;}; struct S{int a, b;}; S s;",
            "#define ARGS float a, float b\nfloat a[K];",
        ] {
            assert_eq!(zero_variables(same), same);
        }
    }

    #[test]
    fn any_text_keeps_its_lines() {
        let pieces = "float|struct|S|{|}|(|)|[|]|,|;|=|out|for|const|int|uniform|iDate|packed|1|+|é|\n|\n#define";
        let pieces: Vec<_> = pieces.split('|').collect();
        for seed in 0..std::env::var("OILWAVE_FUZZ").map_or(3000, |cases| cases.parse().unwrap()) {
            let mut random = fastrand::Rng::with_seed(seed);
            let code = (0..random.usize(..40))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect::<Vec<_>>()
                .join(" ");
            assert_eq!(
                zero_variables(&translate_names(&code)).matches('\n').count(),
                code.matches('\n').count(),
                "{code}"
            );
        }
    }
}
