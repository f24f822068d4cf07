<Project>
  <!-- Import this into a .NET project that has no Unity, such as a dedicated host or a verifier. -->
  <PropertyGroup>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
  </PropertyGroup>
  <ItemGroup>
    <Compile Include="$(MSBuildThisFileDirectory)../Runtime/**/*.cs" Visible="false" />
    <InstepPlugin Include="$(MSBuildThisFileDirectory)../Plugins/*/*instep.*" Exclude="$(MSBuildThisFileDirectory)../Plugins/*/*.meta" />
    <None Include="@(InstepPlugin)" Link="%(Filename)%(Extension)" CopyToOutputDirectory="PreserveNewest" Visible="false" />
  </ItemGroup>
</Project>
