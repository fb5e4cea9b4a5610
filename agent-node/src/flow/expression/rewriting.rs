//! Writes a parsed expression out again, with a call in place of each operator and field, and notes the names that it uses.
//!
//! MiniJinja has no way to give an operator another meaning, and `operators.rs` needs to.

use minijinja::machinery::ast::{self, BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};
use minijinja::machinery::parse_expr;

const MAX_LENGTH: usize = 2000;
const MAX_DEPTH: usize = 40;
/// What is given to these may be missing.
const GUARDS: [&str; 4] = ["default", "d", "defined", "undefined"];

/// A name in an expression.
#[derive(Debug, Clone, PartialEq)]
pub struct Use {
    pub name: String,
    /// As in `name.field`.
    pub field: Option<String>,
    /// It stands before `default` or `is defined`.
    pub may_be_missing: bool,
}

#[derive(Default)]
pub struct Rewritten {
    pub source: String,
    pub uses: Vec<Use>,
    pub filters: Vec<String>,
    pub tests: Vec<String>,
    pub functions: Vec<String>,
}

pub fn rewrite(source: &str) -> Result<Rewritten, String> {
    if source.len() > MAX_LENGTH {
        return Err(format!("an expression may have {MAX_LENGTH} bytes"));
    }
    let parsed = parse_expr(source).map_err(|error| error.detail().unwrap_or("it is no expression").to_owned())?;
    let mut writer = Writer::default();
    writer.result.source = writer.expression(&parsed)?;
    Ok(writer.result)
}

#[derive(Default)]
struct Writer {
    result: Rewritten,
    depth: usize,
}

type Written = Result<String, String>;

fn operation(left: &str, operator: &str, right: &str) -> String {
    match operator {
        "+" => format!("_add({left}, {right})"),
        "-" | "*" | "/" | "//" | "%" => format!("_arithmetic({left}, '{operator}', {right})"),
        "eq" | "ne" | "lt" | "le" | "gt" | "ge" => format!("({left} is {operator}({right}))"),
        _ => format!("({left} {operator} {right})"),
    }
}

fn binary_operator(kind: &BinOpKind) -> &'static str {
    match kind {
        BinOpKind::Eq => "eq",
        BinOpKind::Ne => "ne",
        BinOpKind::Lt => "lt",
        BinOpKind::Lte => "le",
        BinOpKind::Gt => "gt",
        BinOpKind::Gte => "ge",
        BinOpKind::ScAnd => "and",
        BinOpKind::ScOr => "or",
        BinOpKind::Add => "+",
        BinOpKind::Sub => "-",
        BinOpKind::Mul => "*",
        BinOpKind::Div => "/",
        BinOpKind::FloorDiv => "//",
        BinOpKind::Rem => "%",
        BinOpKind::Pow => "**",
        BinOpKind::Concat => "~",
        BinOpKind::In => "in",
    }
}

fn chained_operator(kind: &CompareOpKind) -> &'static str {
    match kind {
        CompareOpKind::Eq => "eq",
        CompareOpKind::Ne => "ne",
        CompareOpKind::Lt => "lt",
        CompareOpKind::Lte => "le",
        CompareOpKind::Gt => "gt",
        CompareOpKind::Gte => "ge",
        CompareOpKind::In => "in",
        CompareOpKind::NotIn => "not in",
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Writer {
    fn expression(&mut self, expression: &Expr<'_>) -> Written {
        self.operand(expression, false)
    }

    fn operand(&mut self, expression: &Expr<'_>, may_be_missing: bool) -> Written {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("an expression may be nested {MAX_DEPTH} deep"));
        }
        let written = match expression {
            Expr::Var(name) => Ok(self.name(name.id, None, may_be_missing)),
            Expr::Const(constant) => Ok(constant.value.as_str().map_or_else(|| constant.value.to_string(), quoted)),
            Expr::GetAttr(get) => self.field(&get.expr, Some(get.name), &quoted(get.name), may_be_missing),
            Expr::GetItem(get) => self.item(get, may_be_missing),
            Expr::Slice(slice) => self.slice(slice),
            Expr::UnaryOp(unary) => self.unary(unary),
            Expr::BinOp(binary) => self.binary(binary),
            Expr::Compare(chain) => self.chain(chain),
            Expr::IfExpr(choice) => self.choice(choice),
            Expr::Filter(filter) => self.filter(filter),
            Expr::Test(test) => self.test(test),
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.list(&list.items),
            Expr::Tuple(tuple) => self.list(&tuple.items),
            Expr::Map(map) => self.map(map),
        };
        self.depth -= 1;
        written
    }

    fn name(&mut self, name: &str, field: Option<&str>, may_be_missing: bool) -> String {
        self.result.uses.push(Use { name: name.into(), field: field.map(Into::into), may_be_missing });
        name.into()
    }

    /// `known` is the key where it is plain text, and `key` is how it is written.
    fn field(&mut self, owner: &Expr<'_>, known: Option<&str>, key: &str, may_be_missing: bool) -> Written {
        let owner = match owner {
            Expr::Var(name) => self.name(name.id, known, may_be_missing),
            other => self.operand(other, may_be_missing)?,
        };
        Ok(if may_be_missing { format!("_field_if_any({owner}, {key})") } else { format!("_field({owner}, {key})") })
    }

    fn item(&mut self, get: &ast::GetItem<'_>, may_be_missing: bool) -> Written {
        let key = self.expression(&get.subscript_expr)?;
        let known = if let Expr::Const(constant) = &get.subscript_expr { constant.value.as_str() } else { None };
        self.field(&get.expr, known, &key, may_be_missing)
    }

    fn optional(&mut self, expression: Option<&Expr<'_>>) -> Written {
        expression.map_or(Ok(String::new()), |expression| self.expression(expression))
    }

    fn slice(&mut self, slice: &ast::Slice<'_>) -> Written {
        let whole = self.expression(&slice.expr)?;
        let start = self.optional(slice.start.as_ref())?;
        let stop = self.optional(slice.stop.as_ref())?;
        let step = self.optional(slice.step.as_ref())?;
        Ok(format!("({whole})[{start}:{stop}:{step}]"))
    }

    fn unary(&mut self, unary: &ast::UnaryOp<'_>) -> Written {
        let operand = self.expression(&unary.expr)?;
        Ok(match unary.op {
            UnaryOpKind::Not => format!("(not {operand})"),
            UnaryOpKind::Neg => operation("0", "-", &operand),
        })
    }

    fn binary(&mut self, binary: &ast::BinOp<'_>) -> Written {
        Ok(operation(&self.expression(&binary.left)?, binary_operator(&binary.op), &self.expression(&binary.right)?))
    }

    /// Such as `0 < n <= 5`.
    fn chain(&mut self, chain: &ast::Compare<'_>) -> Written {
        let mut left = self.expression(&chain.expr)?;
        let mut comparisons = Vec::new();
        for link in &chain.ops {
            let right = self.expression(&link.expr)?;
            comparisons.push(operation(&left, chained_operator(&link.op), &right));
            left = right;
        }
        // An operand is written twice, so chains within chains would double at each level.
        let written = format!("({})", comparisons.join(" and "));
        if written.len() > 20 * MAX_LENGTH { Err("it has too many comparisons".into()) } else { Ok(written) }
    }

    fn choice(&mut self, choice: &ast::IfExpr<'_>) -> Written {
        let (then, test) = (self.expression(&choice.true_expr)?, self.expression(&choice.test_expr)?);
        let otherwise = choice.false_expr.as_ref().map_or(Ok(quoted("")), |otherwise| self.expression(otherwise))?;
        Ok(format!("({then} if {test} else {otherwise})"))
    }

    fn filter(&mut self, filter: &ast::Filter<'_>) -> Written {
        self.result.filters.push(filter.name.into());
        let operand = filter.expr.as_ref().ok_or("a filter needs a value")?;
        let operand = self.operand(operand, GUARDS.contains(&filter.name))?;
        Ok(format!("({operand} | {}({}))", filter.name, self.arguments(&filter.args)?))
    }

    fn test(&mut self, test: &ast::Test<'_>) -> Written {
        self.result.tests.push(test.name.into());
        let operand = self.operand(&test.expr, GUARDS.contains(&test.name))?;
        Ok(format!("({operand} is {}({}))", test.name, self.arguments(&test.args)?))
    }

    fn call(&mut self, call: &ast::Call<'_>) -> Written {
        let Expr::Var(function) = &call.expr else {
            return Err("a value has no methods; use a filter, as in name | upper".into());
        };
        self.result.functions.push(function.id.into());
        Ok(format!("{}({})", function.id, self.arguments(&call.args)?))
    }

    fn arguments(&mut self, arguments: &[CallArg<'_>]) -> Written {
        let mut written = Vec::new();
        for argument in arguments {
            written.push(match argument {
                CallArg::Pos(value) => self.expression(value)?,
                CallArg::Kwarg(name, value) => format!("{name}={}", self.expression(value)?),
                CallArg::PosSplat(list) => format!("*{}", self.expression(list)?),
                CallArg::KwargSplat(object) => format!("**{}", self.expression(object)?),
            });
        }
        Ok(written.join(", "))
    }

    fn list(&mut self, items: &[Expr<'_>]) -> Written {
        let items: Vec<_> = items.iter().map(|item| self.expression(item)).collect::<Result<_, _>>()?;
        Ok(format!("[{}]", items.join(", ")))
    }

    fn map(&mut self, map: &ast::Map<'_>) -> Written {
        let mut pairs = Vec::new();
        for (key, value) in map.keys.iter().zip(&map.values) {
            pairs.push(format!("{}: {}", self.expression(key)?, self.expression(value)?));
        }
        Ok(format!("{{{} }}", pairs.join(", ")))
    }
}
