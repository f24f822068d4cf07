using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using Instep.Editor;
using Instep.Unity;
using static System.FormattableString;

namespace Instep.Tests
{
    /// <summary>Prints all that a game's code can depend on, a fact on each line.</summary>
    internal static class Program
    {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance
            | BindingFlags.Static | BindingFlags.DeclaredOnly;

        private static void Main()
        {
            Type[] anchors = { typeof(Peer), typeof(PeerRunner), typeof(SteamBridge), typeof(DesyncInspector) };
            IEnumerable<string> facts = anchors.SelectMany(anchor => anchor.Assembly.GetExportedTypes())
                .SelectMany(type => Facts(type).Select(fact => $"{type}: {Shorten(fact)}"));
            Console.WriteLine(string.Join("\n", facts.OrderBy(fact => fact, StringComparer.Ordinal)));
        }

        private static string Shorten(string fact) => Regex.Replace(fact, @"\b(System|Instep)\.(\w+\.)*|`\d", "");

        private static IEnumerable<string> Facts(Type type)
        {
            yield return $"is in {type.Assembly.GetName().Name}, and derives from {type.BaseType}";
            if (type.IsInterface)
            {
                // A game that implements it would lack a further one.
                yield return Invariant($"requires {type.GetMethods().Count(it => it.IsAbstract)} methods");
            }
            foreach (Type implemented in type.GetInterfaces().Except(type.BaseType?.GetInterfaces() ?? Type.EmptyTypes))
            {
                yield return $"implements {implemented}";
            }
            foreach (FieldInfo field in type.GetFields(Declared).Where(it => it.IsPublic || it.IsFamily))
            {
                object? value = field.IsLiteral ? field.GetRawConstantValue() : null;
                yield return Invariant($"{Kind(field.IsStatic)}{field.FieldType} {field.Name}{Value(value)}");
            }
            IEnumerable<MethodBase> methods = type.GetMembers(Declared).OfType<MethodBase>();
            foreach (MethodBase method in methods.Where(it => it.IsPublic || it.IsFamily))
            {
                string parameters = string.Join(", ", method.GetParameters().Select(Describe));
                yield return $"{Kind(method.IsStatic)}{(method as MethodInfo)?.ReturnType} {method.Name}({parameters})";
            }
        }

        private static string Describe(ParameterInfo it) =>
            $"{(it.IsOut ? "out " : "")}{it.ParameterType} {it.Name}"
            + (it.HasDefaultValue ? Value(it.DefaultValue ?? "default") : "");

        private static string Kind(bool isStatic) => isStatic ? "static " : "";

        private static string Value(object? value) => value == null ? "" : Invariant($" = {value}");
    }
}
