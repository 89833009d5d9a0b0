// The tests are a plain program, so that the same source also runs compiled ahead of time.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Lockstep.Tests
{
    static class Program
    {
        /// <summary>The file that the generator writes with --layouts.</summary>
        public static string Layouts { get; private set; }

        static int Main(string[] arguments)
        {
            Layouts = arguments[0];
            Type[] suites = { typeof(MirrorTests), typeof(FixedTests), typeof(WorldTests), typeof(StageTests), typeof(ModuleTests) };
            MethodInfo[] tests = suites.SelectMany(suite => suite.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            int failures = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException failure)
                {
                    Console.WriteLine($"{test.Name}: {failure.InnerException}");
                    ++failures;
                }
            }
            Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests passed");
            return failures == 0 && tests.Length > 0 ? 0 : 1;
        }
    }

    static class Expect
    {
        public static void That(bool holds, string what = "", [CallerLineNumber] int line = 0)
        {
            if (!holds) throw new InvalidOperationException($"line {line} does not hold. {what}");
        }

        public static void Near(double value, double wanted, double within, [CallerLineNumber] int line = 0) =>
            That(Math.Abs(value - wanted) <= within, $"{value} is not {wanted}", line);

        public static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"line {line} throws nothing");
        }
    }
}
