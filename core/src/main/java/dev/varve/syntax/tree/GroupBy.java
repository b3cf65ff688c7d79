package dev.varve.syntax.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The product of its elements' grouping sets. {@code GROUP BY a, b WITH ROLLUP} is one {@link Kind#ROLLUP} element.
 *
 * @param declared the list before Hive's {@code GROUP BY a, b GROUPING SETS (...)}, which only orders the bits of {@code grouping__id}
 * @param all whether this is {@code GROUP BY ALL}
 */
public record GroupBy(List<Element> elements, List<Expr> declared, boolean all) {
    public enum Kind {
        PLAIN,
        ROLLUP,
        CUBE,
        SETS
    }

    /** Each inner list is one key or a parenthesised group of keys; for {@link Kind#SETS}, one set. */
    public record Element(Kind kind, List<List<Expr>> groups) {}

    public static GroupBy of(List<Expr> keys) {
        return new GroupBy(
                keys.stream()
                        .map(key -> new Element(Kind.PLAIN, List.of(List.of(key))))
                        .toList(),
                List.of(),
                false);
    }

    public boolean isPlain() {
        return elements.stream().allMatch(element -> element.kind() == Kind.PLAIN);
    }

    /** Every key, in the order written, repeats included. */
    public List<Expr> keys() {
        List<Expr> keys = new ArrayList<>(declared);
        for (Element element : elements) {
            for (List<Expr> group : element.groups()) {
                keys.addAll(group);
            }
        }
        return List.copyOf(keys);
    }

    /** The grouping sets that this clause stands for. */
    public List<List<Expr>> sets() {
        List<List<Expr>> product = List.of(List.of());
        for (Element element : elements) {
            product = product(product, setsOf(element));
        }
        return product;
    }

    private static List<List<Expr>> setsOf(Element element) {
        List<List<Expr>> groups = element.groups();
        return switch (element.kind()) {
            case PLAIN, SETS -> groups;
            case ROLLUP ->
                IntStream.rangeClosed(0, groups.size())
                        .mapToObj(dropped -> groups.subList(0, groups.size() - dropped).stream()
                                .flatMap(List::stream)
                                .toList())
                        .toList();
            case CUBE ->
                groups.stream()
                        .map(group -> List.of(group, List.<Expr>of()))
                        .reduce(List.of(List.of()), GroupBy::product);
        };
    }

    private static List<List<Expr>> product(List<List<Expr>> left, List<List<Expr>> right) {
        return left.stream()
                .flatMap(first -> right.stream()
                        .map(second ->
                                Stream.concat(first.stream(), second.stream()).toList()))
                .toList();
    }
}
