// Types for the parts of the parser's JSON that are read by name. The parser's own types describe an older format.

export interface Statement {
  Query?: Query;
}

export interface Ident {
  value: string;
  quote_style: string | null;
}

export type Name = { Identifier: Ident }[];

export interface Alias {
  name: Ident;
  columns: { name: Ident }[];
}

export interface Query {
  with: { recursive: boolean; cte_tables: { alias: Alias; query: Query }[] } | null;
  body: Body;
  order_by: unknown;
  limit_clause: unknown;
  locks: unknown[];
}

export interface Body {
  Select?: Select;
  Query?: Query;
  SetOperation?: { op: string; left: Body; right: Body };
  Values?: { rows: { content: unknown[] }[] };
}

interface Select {
  projection: Item[];
  from: Joined[];
  selection: unknown;
  group_by: unknown;
  having: unknown;
  named_window: unknown;
}

export interface Item {
  UnnamedExpr?: Expression;
  ExprWithAlias?: { expr: Expression; alias: Ident };
}

export interface Expression {
  Identifier?: Ident;
  CompoundIdentifier?: Ident[];
  Value?: { value: string | object };
  Nested?: Expression;
  UnaryOp?: { op: string; expr: Expression };
  BinaryOp?: { op: string | object };
  Case?: { conditions: { result: Expression }[]; else_result: Expression | null };
  Function?: Call;
}

export interface Joined {
  relation: Factor;
  joins: { relation: Factor; join_operator: Record<string, Constraint> }[];
}

type Constraint = 'None' | 'Natural' | { On?: unknown; Using?: Name[] };

export interface Factor {
  Table?: { name: Name; alias: Alias | null; index_directives: unknown };
  Derived?: { lateral: boolean; subquery: Query; alias: Alias | null };
  NestedJoin?: { table_with_joins: Joined };
  JsonTable?: { json_expr: unknown; json_path: unknown; columns: JsonColumn[]; alias: Alias | null };
}

export interface JsonColumn {
  ForOrdinality?: Ident;
  Named?: { name: Ident; path: unknown };
  Nested?: { path: unknown; columns: JsonColumn[] };
}

export interface Argument {
  Unnamed?: 'Wildcard' | { Expr?: Expression };
}

export interface Call {
  name: Name;
  args: 'None' | { List?: { args: Argument[] } };
  over: { NamedWindow?: Ident; WindowSpec?: { window_name: Ident | null } } | null;
}
