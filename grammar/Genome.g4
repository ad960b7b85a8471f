// The syntax of a .genome file. docs/language.md says what it means.
//
// It is LL(1), so the generated parser never has to predict. Names of operations and substrates are plain NAMEs
// here: the type checker resolves them, and can then suggest a spelling.
//
// Tokens come from compiler/syntax/scanner.cpp, which knows the two things that depend on context: where a
// keyword is only a name, and which line starts an unlabelled arrow gene.
parser grammar Genome;

tokens {
  NAME,        // [A-Za-z_][A-Za-z0-9_]*, with a sign where it has one: MOD+
  NUMBER,      // 12, 0.5, 1e-3
  RECEPTOR,    // @spt0, or @ and a name for a cell type
  STRING,      // "latch.genome"
  GENE, LET, MODEL, USE,
  CONDITION,   // C:
  EXPRESSION,  // E:
  ARROW,       // -> or its one-character form
  ARROW_LINE,  // has no text; stands before the first item on the line of an unlabelled gene's arrow
  OPEN, CLOSE, COMMA, STAR, EQUALS
}

// compiler/syntax/parser.cpp runs this loop itself, so as to hold one statement's contexts at a time.
genome    : statement* EOF ;

statement : model=modelChoice | let=binding | use=inclusion | body=gene ;

modelChoice : MODEL name=NAME ;

binding   : LET name=NAME EQUALS value=(NAME | NUMBER | RECEPTOR) ;

inclusion : USE path=STRING ;

gene      : GENE label=(NAME | NUMBER) (columnForm=columns | arrowForm=arrow)
          | columnForm=columns
          | ARROW_LINE arrowForm=arrow
          ;

columns   : CONDITION atoms=items divider=EXPRESSION commands=items ;

arrow     : atoms=items divider=ARROW commands=items ;

items     : (list+=item | COMMA)* ;

item      : operation=NAME
            (open=OPEN operand=(NAME | NUMBER | RECEPTOR) (COMMA range=(NAME | NUMBER))? CLOSE)?
            (STAR count=NUMBER)?
          ;
