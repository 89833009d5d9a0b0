using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Lockstep.Tests
{
    static class MirrorTests
    {
        public static void Every_struct_and_field_lies_as_in_C()
        {
            Assembly binding = typeof(World).Assembly;
            var unseen = new HashSet<string>(
                from type in binding.GetExportedTypes()
                where type.IsValueType && !type.IsNested && type != typeof(Fixed)
                from field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                select $"{type.Name}.{field.Name}");
            foreach (string line in File.ReadLines(Program.Layouts))
            {
                string[] words = line.Split(' ');
                Type type = binding.GetType("Lockstep." + words[0], true);
                bool isWhole = words[1] == "-";
                Type measured = isWhole ? type : type.GetField(words[1]).FieldType;
                long offset = isWhole ? 0 : (long)Marshal.OffsetOf(type, words[1]);
                int size = measured.IsPointer ? IntPtr.Size : Marshal.SizeOf(measured);
                Expect.That($"{offset} {size}" == $"{words[2]} {words[3]}", $"C has {line}, and C# {offset} {size}");
                Expect.That(!measured.IsClass || measured.IsPointer, line);
                Expect.That(measured != typeof(bool) && measured != typeof(char), line);
                unseen.Remove($"{words[0]}.{words[1]}");
            }
            Expect.That(unseen.Count == 0, "C lacks " + string.Join(", ", unseen));
        }

        public static void The_library_is_the_version_of_the_binding()
        {
            unsafe
            {
                Expect.That(Native.Text(Native.ls_version()) == Ls.Version);
            }
        }
    }
}
