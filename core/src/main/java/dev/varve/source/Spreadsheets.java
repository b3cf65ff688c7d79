package dev.varve.source;

/** Keeps a name from a script from turning into a formula when a CSV file is opened in a spreadsheet. */
public final class Spreadsheets {
    private static final String FORMULA_STARTS = "=+-@\t\r\n＝＋－＠";

    private Spreadsheets() {}

    public static String asText(String cell) {
        String bare = cell.replaceFirst("^ +", "");
        return !bare.isEmpty() && FORMULA_STARTS.indexOf(bare.charAt(0)) >= 0 ? "'" + cell : cell;
    }
}
